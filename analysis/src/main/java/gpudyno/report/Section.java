package gpudyno.report;

import java.util.List;

/** A part of the page, which is left out if it has nothing to show. */
record Section(String id, String title, String lead, List<Chart> charts, List<Table> tables) {
    Section {
        tables = tables.stream().filter(table -> !table.rows().isEmpty()).toList();
    }

    boolean isEmpty() {
        return charts.isEmpty() && tables.isEmpty();
    }
}
