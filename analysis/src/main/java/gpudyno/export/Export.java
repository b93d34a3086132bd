package gpudyno.export;

import java.util.List;

/**
 * A finished export.
 *
 * @param notes lines for the user that must stay out of the file
 */
public record Export(String text, List<String> notes) {}
