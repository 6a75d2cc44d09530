package dev.chandler.cli.doctor;

import dev.chandler.api.ResourceSpec;
import dev.chandler.cli.options.OutputOption;
import dev.chandler.core.Json;
import dev.chandler.install.doctor.AccountChecks;
import dev.chandler.install.doctor.ApiChecks;
import dev.chandler.install.doctor.CrdCheck;
import dev.chandler.install.doctor.Finding;
import dev.chandler.install.doctor.Finding.Verdict;
import dev.chandler.install.doctor.OperatorChecks;
import dev.chandler.install.doctor.WebhookChecks;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.command.ClusterOptions;
import dev.chandler.operator.kinds.AllKinds;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code chandler doctor}. */
@Command(
    name = "doctor",
    description =
        "Checks the cluster, the operator, its webhook, its state and each Account, and says how to fix what is wrong. It changes nothing.")
public final class DoctorCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOption output = new OutputOption();

  @Option(
      names = "--account",
      paramLabel = "NAME",
      description = "Checks only this Account and its Ledgers. May be repeated.")
  List<String> accounts = new ArrayList<>();

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      split = ",",
      converter = CloudKind.class,
      description =
          "Checks only the permissions that these kinds need. Default: all that an Account can make.")
  List<String> kinds = new ArrayList<>();

  @Override
  public Integer call() {
    var out = spec.commandLine().getOut();
    // Several Accounts can lead to the same finding.
    var findings = new LinkedHashSet<Finding>();
    Consumer<Finding> report =
        finding -> {
          if (findings.add(finding) && !output.isJson()) {
            print(finding, out);
          }
        };
    try (var client = cluster.connect(Optional.empty())) {
      var server = new ApiChecks(client);
      if (server.version(report)) {
        server.apis().forEach(report);
        new CrdCheck(client).findings().forEach(report);
        new OperatorChecks(client, InstantSource.system()).findings().forEach(report);
        new WebhookChecks(client, Instant.now()).findings().forEach(report);
        new AccountChecks(client, accounts, kinds).check(report);
      }
    }
    long failed = count(findings, Verdict.FAILED);
    if (output.isJson()) {
      out.print(Json.pretty(Map.of("ok", failed == 0, "findings", findings)));
    } else {
      out.printf(
          "%nPassed: %d. Warnings: %d. Failed: %d. Not checked: %d.%n",
          count(findings, Verdict.PASSED),
          count(findings, Verdict.WARNING),
          failed,
          count(findings, Verdict.NOT_CHECKED));
    }
    out.flush();
    return failed == 0 ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }

  private static long count(Set<Finding> findings, Verdict verdict) {
    return findings.stream().filter(it -> it.verdict() == verdict).count();
  }

  private static void print(Finding finding, PrintWriter out) {
    var line = "%-12s %-12s %s%n";
    out.printf(
        line,
        finding.verdict().word,
        finding.check(),
        finding.subject() + ": " + finding.message());
    if (finding.fix() != null) {
      out.printf(line, "", "", "Fix: " + finding.fix());
    }
  }

  static final class CloudKind implements CommandLine.ITypeConverter<String> {
    @Override
    public String convert(String text) {
      var known =
          AllKinds.OFFLINE.stream()
              .filter(KindType::isManaged)
              // A Resource's permissions are unknown, since they depend on its OpenTofu module.
              .filter(it -> !it.isPrivileged() && it.specType() != ResourceSpec.class)
              .map(KindType::name)
              .toList();
      return known.stream()
          .filter(text::equalsIgnoreCase)
          .findFirst()
          .orElseThrow(
              () ->
                  new CommandLine.TypeConversionException(
                      "'" + text + "' is not one of " + String.join(", ", known)));
    }
  }
}
