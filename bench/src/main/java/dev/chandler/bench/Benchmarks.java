package dev.chandler.bench;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.bench.admission.AdmissionBenchmark;
import dev.chandler.bench.admission.WiringBenchmark;
import dev.chandler.bench.database.DatabasesBenchmark;
import dev.chandler.bench.identity.IdentityBenchmark;
import dev.chandler.bench.lakehouse.FirstApplyBenchmark;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.bench.measure.ProviderWaits;
import dev.chandler.bench.measure.Row;
import dev.chandler.bench.measure.Table;
import dev.chandler.bench.preview.PreviewBenchmark;
import dev.chandler.bench.provision.CreateBenchmark;
import dev.chandler.bench.provision.EngineBenchmark;
import dev.chandler.bench.provision.FleetBenchmark;
import dev.chandler.bench.provision.Growth;
import dev.chandler.bench.provision.ImportBenchmark;
import dev.chandler.cli.options.Checkout;
import dev.chandler.core.Json;
import dev.chandler.operator.log.Logging;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code ./dev bench} command, which runs the benchmarks. */
@Command(
    name = "./dev bench",
    description = "Runs benchmarks, each beside its peer in the same run. Progress goes to stderr.")
public final class Benchmarks implements Callable<Integer> {
  private static final List<String> TABLE =
      List.of("engine", "create", "fleet", "admission", "wiring");

  enum Format {
    table,
    json
  }

  @Spec CommandSpec spec;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "NAME",
      description = {
        "One of engine, create, change, sweep, admission and wiring; all six if there is none.",
        "Or fleet, which is change and sweep on one set of Buckets; growth; recipe; import; identity; databases; preview; first-apply."
      })
  @Nullable String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SIZE|PATH",
      description =
          "How many Buckets, roles, resources, databases, environments or schedules. For recipe, the manifests.")
  @Nullable String argument;

  @Option(
      names = "--pairs",
      paramLabel = "N",
      description = "How many samples each side gives. Default: 7 for engine and recipe, else 3.")
  @Nullable Integer pairs;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "table or json.")
  Format format = Format.table;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  @FunctionalInterface
  private interface Comparison {
    List<Row> run(BenchmarkSandbox benchSandbox) throws IOException, InterruptedException;
  }

  public static void main(String[] args) {
    Logging.atLevel("warn");
    System.exit(new CommandLine(new Benchmarks()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    require(pairs == null || pairs > 0, "--pairs must be above zero");
    return switch (requireNonNullElse(name, "")) {
      case "" -> compare(TABLE);
      case "first-apply" -> FirstApplyBenchmark.run(sizeOfReport(1000)) ? 0 : 1;
      case "identity" -> identity(sizeOfReport(1000));
      case "growth" -> growth(sizeOfReport(1000));
      case "databases" -> databases(sizeOfReport(500));
      case "preview" -> preview(sizeOfReport(50));
      case String one -> compare(List.of(one));
    };
  }

  private static int identity(int roles) throws IOException, InterruptedException {
    try (var benchSandbox = BenchmarkSandbox.open()) {
      new IdentityBenchmark(benchSandbox, roles).run();
    }
    return 0;
  }

  private static int databases(int count) throws IOException, InterruptedException {
    try (var benchSandbox = BenchmarkSandbox.open()) {
      new DatabasesBenchmark(benchSandbox, count, System.out).run();
    }
    return 0;
  }

  private static int preview(int count) throws IOException, InterruptedException {
    try (var benchSandbox = BenchmarkSandbox.open(ProviderWaits.NONE)) {
      return new PreviewBenchmark(benchSandbox, System.out).run(count) ? 0 : 1;
    }
  }

  private static int growth(int buckets) throws IOException, InterruptedException {
    try (var benchSandbox = BenchmarkSandbox.open()) {
      new Growth(benchSandbox, System.out).run(buckets);
    }
    return 0;
  }

  /** Runs the named comparisons. The results so far are printed even if a later one fails. */
  private int compare(List<String> names) throws IOException, InterruptedException {
    var comparisons = names.stream().map(this::comparison).toList();
    var rows = new ArrayList<Row>();
    try {
      for (var each : comparisons) {
        try (var benchSandbox = BenchmarkSandbox.open()) {
          rows.addAll(each.run(benchSandbox));
        }
      }
    } finally {
      System.out.print(format == Format.json ? Json.pretty(rows) : Table.of(rows));
    }
    return 0;
  }

  private Comparison comparison(String which) {
    int many = requireNonNullElse(pairs, 7);
    int few = requireNonNullElse(pairs, 3);
    require(
        argument == null || !which.matches("engine|admission|wiring"),
        which + " takes no argument");
    return switch (which) {
      case "engine" -> benchSandbox -> new EngineBenchmark(benchSandbox, many).run();
      case "recipe" -> {
        var manifests =
            argument == null ? Checkout.file("bench/three-providers.yaml") : Path.of(argument);
        yield benchSandbox -> new EngineBenchmark(benchSandbox, many).runRecipes(manifests);
      }
      case "create" -> {
        int count = size(50);
        yield benchSandbox -> List.of(new CreateBenchmark(benchSandbox, count, few).run());
      }
      case "import" -> {
        int count = size(5000);
        yield benchSandbox -> List.of(new ImportBenchmark(benchSandbox, count, few).run());
      }
      case "change", "sweep", "fleet" -> fleet(which, size(1000), few);
      case "admission" -> benchSandbox -> new AdmissionBenchmark(benchSandbox, few).run();
      case "wiring" -> benchSandbox -> List.of(new WiringBenchmark(benchSandbox, few).run());
      default -> throw new ParameterException(spec.commandLine(), "No benchmark is named " + which);
    };
  }

  private static Comparison fleet(String which, int count, int pairs) {
    return benchSandbox -> {
      try (var fleet = new FleetBenchmark(benchSandbox, count)) {
        return switch (which) {
          case "change" -> List.of(fleet.change(pairs));
          case "sweep" -> fleet.sweep(pairs);
          default ->
              Stream.concat(Stream.of(fleet.change(pairs)), fleet.sweep(pairs).stream()).toList();
        };
      }
    };
  }

  /** Returns the size argument of a benchmark that prints its own report instead of table rows. */
  private int sizeOfReport(int usual) {
    require(format == Format.table && pairs == null, name + " takes neither -o json nor --pairs");
    return size(usual);
  }

  private int size(int usual) {
    require(
        argument == null || argument.matches("[2-9]|[1-9][0-9]{1,4}"),
        "The size must be from 2 to 99999");
    return argument == null ? usual : Integer.parseInt(argument);
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }
}
