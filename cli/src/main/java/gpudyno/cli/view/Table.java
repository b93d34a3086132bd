package gpudyno.cli.view;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Aligned columns under a heading. A column that is empty in every row is left out. */
final class Table {
    private final String alignments;
    private final List<List<String>> rows = new ArrayList<>();

    /** {@code alignments} has an L or an R for each column. */
    Table(String alignments, List<String> headings) {
        this.alignments = alignments;
        rows.add(headings);
    }

    void add(List<String> cells) {
        rows.add(cells);
    }

    void add(String... cells) {
        add(List.of(cells));
    }

    void print(Terminal terminal) {
        int[] widths = IntStream.range(0, alignments.length()).map(this::width).toArray();
        for (int row = 0; row < rows.size() && rows.size() > 1; row++) {
            StringJoiner line = new StringJoiner("  ");
            for (int column = 0; column < widths.length; column++) {
                if (widths[column] > 0) {
                    line.add(("%" + (alignments.charAt(column) == 'L' ? "-" : "") + widths[column] + "s")
                            .formatted(rows.get(row).get(column)));
                }
            }
            terminal.line(
                    row == 0 ? Terminal.Style.HEADING : Terminal.Style.PLAIN,
                    line.toString().stripTrailing());
        }
    }

    private int width(int column) {
        boolean used = rows.stream().skip(1).anyMatch(row -> !row.get(column).isEmpty());
        return used
                ? rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0)
                : 0;
    }
}
