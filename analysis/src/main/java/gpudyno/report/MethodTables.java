package gpudyno.report;

import gpudyno.probe.Formats;
import gpudyno.probe.NccomSweep;
import gpudyno.result.Groups;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the figures were made, with which versions, and where the expectations come from. */
record MethodTables(MachineList machineList) {
    /** In a fleet, a fact with more values than this differs on every machine and explains nothing. */
    private static final int MOST_VALUES = HtmlReport.MOST_OVERLAID;

    Section section() {
        Table timers = new Table("Timers", "L", List.of("Timer", "How it times"));
        all(Provenance::timers).forEach(timer -> timers.add(timer, explain(timer)));
        Table sources = new Table("Sources of the datasheet figures and healthy ranges", "L", List.of("Source"));
        all(Provenance::sources).forEach(sources::add);
        return new Section(
                "method",
                "Method and versions",
                all(Provenance::conventions).collect(Collectors.joining(" ")),
                List.of(),
                List.of(facts(), timers, sources));
    }

    private Table facts() {
        Table table = new Table("Versions and settings", "L", List.of("What", "Value", "On"));
        List<ReportedResult> machines = machineList.machines();
        all(provenance -> provenance.facts().keySet()).forEach(name -> {
            List<Map.Entry<String, List<ReportedResult>>> values = Groups.of(
                            machines.stream(),
                            machine -> machine.provenance().facts().getOrDefault(name, "none"))
                    .entrySet()
                    .stream()
                    .sorted(Comparator.comparingInt(entry -> -entry.getValue().size()))
                    .toList();
            if (values.size() > MOST_VALUES) {
                table.add(name, values.size() + " different values", "");
            } else {
                values.forEach(value -> table.add(name, value.getKey(), names(value.getValue())));
            }
        });
        return table;
    }

    private String names(List<ReportedResult> some) {
        if (some.size() == machineList.machines().size()) {
            return some.size() == 1 ? "" : "all";
        }
        return Formats.some(
                some.stream()
                        .map(machine -> machineList.name(machine.summary()))
                        .toList(),
                ", ");
    }

    private Stream<String> all(Function<Provenance, Set<String>> texts) {
        return machineList.machines().stream()
                .map(ReportedResult::provenance)
                .map(texts)
                .flatMap(Set::stream)
                .distinct();
    }

    private static String explain(String timer) {
        return switch (timer) {
            case "gated-events" ->
                "On the device, with all the work queued before it starts, so that the host's calls do not count";
            case "ungated-events" -> "On the device, but gaps in the host's submission count, so a figure may be low";
            case "host-clock" -> "By the host's clock, from the first call until the work is done";
            case NccomSweep.TOOL -> "By AWS's tool, of whose table only the sizes and times are used";
            case "jmh" -> "By JMH, in a process that runs nothing else";
            case "model" -> "Nothing was timed: the mock works it out";
            default -> "";
        };
    }
}
