package gpudyno.catalog;

import java.util.List;

/**
 * A published figure that differs from the catalog's, in the same unit.
 *
 * @param explanation where it comes from, and why it is not the one used
 */
public record Dispute(Quantity quantity, double value, String explanation, List<String> sources) {}
