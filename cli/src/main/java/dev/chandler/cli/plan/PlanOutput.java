package dev.chandler.cli.plan;

import dev.chandler.cli.comment.PlanComment;
import dev.chandler.cli.options.EscapingWriter;
import dev.chandler.cli.options.ExplainOption;
import dev.chandler.cli.options.Terminal;
import dev.chandler.core.CommandFailure;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say how and where a plan is shown. */
final class PlanOutput {
  enum Format {
    TEXT,
    JSON,
    MARKDOWN
  }

  @Mixin ExplainOption explain = new ExplainOption();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default), json, or markdown for a pull request.")
  Format format = Format.TEXT;

  @Option(
      names = "--comment",
      paramLabel = "NAME",
      description =
          "In a job of GitHub Actions or GitLab CI, also keeps the plan in a comment on the pull request. Each NAME has one comment. The token comes from GITHUB_TOKEN or GITLAB_TOKEN.")
  @Nullable String commentName;

  Map<String, String> environment = System.getenv();

  /** Makes a plan and shows it. A comment also shows a failure to make it. */
  PlanReport show(Supplier<PlanReport> planner, CommandLine command) {
    var comment = Optional.ofNullable(commentName).map(it -> new PlanComment(it, environment));
    PlanReport report;
    try {
      report = planner.get();
    } catch (RuntimeException failure) {
      try {
        comment.map(it -> it.showFailure(failure)).ifPresent(command.getErr()::println);
      } catch (CommandFailure notPosted) {
        command.getErr().println("chandler: " + notPosted.getMessage());
      }
      throw failure;
    }
    var markdown = new PlanMarkdown(report, explain);
    var out = command.getOut();
    switch (format) {
      case TEXT ->
          EscapingWriter.raw(out)
              .println(new PlanText(report, explain, Terminal.ofThisProcess()).text());
      case JSON -> out.println(report.json());
      case MARKDOWN -> out.println(markdown.whole());
    }
    out.flush();
    comment
        .map(it -> it.show(markdown::within, report.isEmpty()))
        .ifPresent(command.getErr()::println);
    return report;
  }
}
