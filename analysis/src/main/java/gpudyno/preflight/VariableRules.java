package gpudyno.preflight;

import gpudyno.catalog.Interconnect;
import gpudyno.host.HarmfulSetting;
import gpudyno.host.SystemFiles;
import gpudyno.probe.Formats;
import gpudyno.result.Explanation;
import gpudyno.result.Finding;
import gpudyno.result.Secrets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds fatal, harmful, obsolete, misspelt and missing variables. */
final class VariableRules {
    private static final int MOST_TYPOS = 2;

    /** Images and build scripts set these. */
    private static final Pattern OTHERS =
            Pattern.compile("NCCL_(VERSION|HOME|ROOT|DIR|PATH|LIB|INCLUDE|TESTS).*|FI_(?!EFA).*");

    private final JobEnvironment job;
    private final EfaVariables efa;
    private final Set<String> known = Secrets.settings();

    VariableRules(JobEnvironment job) {
        this.job = job;
        this.efa = new EfaVariables(job);
    }

    void judge(PreflightReport report) {
        Variables variables = job.variables();
        variables.remarks().forEach(report::remark);
        if (variables.equals(Variables.UNKNOWN)) {
            return;
        }
        Map<String, SettingProblem> problems = problems();
        problems.forEach((name, problem) -> report.add(variables.placed(
                problem.severity()
                        .finding(
                                problem.kind(),
                                new Explanation(
                                        null,
                                        name + "=" + variables.values().get(name) + " " + problem.effect(),
                                        List.of(),
                                        problem.severity() == Finding.Severity.INFO ? null : remedy(problem)),
                                List.of()),
                name)));
        Map<String, String> missing = new TreeMap<>(efa.needed());
        missing.keySet()
                .removeIf(name -> variables
                        .get(name)
                        .filter(value -> efa.supplies(name, value))
                        .isPresent());
        missing.forEach((name, value) -> report.warn(
                "missing-variable",
                "this old stack needs " + name + "=" + value,
                "set it, or upgrade the plugin and libfabric"));
        // With no variables and no instance type there was nothing to hold against anything.
        boolean anything = !variables.values().isEmpty() || job.usesEfa();
        boolean allKnown =
                variables.remarks().stream().noneMatch(remark -> remark.kind().equals(PreflightReport.UNKNOWN));
        if (anything
                && allKnown
                && missing.isEmpty()
                && problems.values().stream().allMatch(one -> one.severity() == Finding.Severity.INFO)) {
            report.passed("no variable is known to harm " + job.type() + " ("
                    + variables.values().size() + " set)");
        }
    }

    Map<String, SettingProblem> problems() {
        Map<String, SettingProblem> found = new TreeMap<>();
        job.variables()
                .values()
                .forEach((name, value) -> problem(name, value).ifPresent(problem -> found.put(name, problem)));
        return found;
    }

    private Optional<SettingProblem> problem(String name, String value) {
        if (efa.supplies(name, value)) {
            return Optional.empty();
        }
        boolean switched = job.instance()
                .filter(type -> type.interconnect() == Interconnect.NVSWITCH)
                .isPresent();
        return HarmfulSetting.of(name, job.variables().values(), job.instance(), switched, job.usesEfa())
                .map(setting -> SettingProblem.harmful(setting.effect()))
                .or(() -> job.usesEfa() ? efa.problem(name, value) : withoutEfa(name))
                .or(() -> name.equals("NCCL_SOCKET_IFNAME") ? absentInterface(value) : Optional.empty())
                .or(() -> name.equals("NCCL_IB_HCA") ? absentAdapter(value) : Optional.empty())
                .or(() -> spelling(name));
    }

    private Optional<SettingProblem> withoutEfa(String name) {
        return job.instance()
                .filter(type -> name.startsWith("FI_EFA_") && known.contains(name))
                .map(type -> SettingProblem.needless("does nothing, since " + type.type() + " has no EFA"));
    }

    private Optional<SettingProblem> absentInterface(String value) {
        return unmatched(value, "sys/class/net")
                .map(present ->
                        SettingProblem.fatal("matches no interface here, so NCCL cannot start; there are " + present));
    }

    private Optional<SettingProblem> absentAdapter(String value) {
        return unmatched(value.replaceAll(":[^,]*", ""), "sys/class/infiniband")
                .filter(present -> !job.usesEfa())
                .map(present ->
                        SettingProblem.harmful("matches no adapter here, so NCCL will use TCP; there are " + present));
    }

    /**
     * The folder's names, if the list matches none. It holds prefixes, or after "=" whole names, or after "^" those to
     * avoid.
     */
    private Optional<String> unmatched(String list, String folder) {
        List<String> names = job.files().stream()
                .flatMap(files -> files.list(folder).stream())
                .map(SystemFiles::name)
                .toList();
        BiPredicate<String, String> fits = list.startsWith("=") ? String::equals : String::startsWith;
        boolean matched = Stream.of(list.replaceFirst("^=", "").split(","))
                .anyMatch(wanted -> names.stream().anyMatch(name -> fits.test(name, wanted)));
        return matched || names.isEmpty() || list.startsWith("^")
                ? Optional.empty()
                : Optional.of(Formats.some(names, ", "));
    }

    private Optional<SettingProblem> spelling(String name) {
        if (known.contains(name) || name.startsWith("RDMAV_")) {
            return Optional.empty();
        }
        LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
        ToIntFunction<String> typos = candidate -> distance.apply(name.toUpperCase(Locale.ROOT), candidate);
        return known.stream()
                .min(Comparator.comparingInt(typos))
                .filter(nearest ->
                        typos.applyAsInt(nearest) <= (OTHERS.matcher(name).matches() ? 1 : MOST_TYPOS))
                .map(nearest -> new SettingProblem(
                        Finding.Severity.WARN,
                        "misspelt-variable",
                        "is read by nothing; the nearest name is " + nearest))
                .or(() -> Optional.of(new SettingProblem(
                                Finding.Severity.INFO,
                                "unknown-variable",
                                "is not among the names that this version knows"))
                        .filter(unknown ->
                                !OTHERS.matcher(name.toUpperCase(Locale.ROOT)).matches()));
    }

    private static String remedy(SettingProblem problem) {
        return switch (problem.kind()) {
            case "misspelt-variable" -> "correct it, or unset it";
            case HarmfulSetting.KIND -> "unset it, unless it works around a known fault";
            default -> "unset it";
        };
    }
}
