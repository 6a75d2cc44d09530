package dev.chandler.cli.comment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.runtime.text.Printable;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * The one comment that shows a named plan on a pull request. It is recognised by its author and by
 * a marker at its start. Each method returns a sentence that says what it has done.
 */
public final class PlanComment {
  private static final int LONGEST_NAME = 200;
  private static final int MOST_ERRORS = 30;
  private static final int LONGEST_ERROR = 500;

  private final PullRequest request;
  private final String name;

  /**
   * Finds the pull request in a CI job's variables, and calls nothing yet.
   *
   * @throws CommandFailure if there is none
   */
  public PlanComment(String name, Map<String, String> environment) {
    this.request = PullRequest.in(environment);
    this.name = name;
  }

  /**
   * Shows a plan.
   *
   * @param plan gives the plan as Markdown of at most so many bytes
   * @param isEmpty if so, an earlier comment is brought up to date, but none is added
   */
  public String show(IntFunction<String> plan, boolean isEmpty) {
    var marker = "<!-- chandler plan " + Json.digest(name).substring(0, 16) + " -->";
    var top =
        "%s\n### Chandler plan of %s\n\n"
            .formatted(marker, Markdown.code(Ascii.truncate(name, LONGEST_NAME, "...")));
    var end =
        "\n\nPlanned for commit %s, by [this job](%s)."
            .formatted(request.commit(), request.logUrl());
    var body = top + plan.apply(request.mostBytes() - (top + end).getBytes(UTF_8).length) + end;

    var own = request.ownComments().stream().filter(it -> it.body().startsWith(marker)).toList();
    // This is asked last, to leave a newer job the least time in which to finish first.
    var head = request.head();
    if (head.isEmpty()) {
      throw new CommandFailure("the comment was not posted: the pull request has no newest commit");
    }
    if (!head.equals(request.commit())) {
      return "The comment was left alone, since the pull request has a newer commit.";
    }
    if (own.isEmpty()) {
      if (isEmpty) {
        return "No comment was added, since nothing would change.";
      }
      request.add(body);
      return "The comment was added.";
    }
    request.edit(own.getFirst(), body);
    // Two jobs that ran at once may each have added one.
    own.stream().skip(1).forEach(request::delete);
    return "The comment was updated.";
  }

  /**
   * Says that there is no plan, so that an earlier one is not taken for this commit's. Only
   * Chandler's own messages are quoted: a log hides a job's secrets, and a comment does not.
   */
  public String showFailure(RuntimeException failure) {
    var lines =
        failure instanceof CommandFailure known
            ? Stream.concat(String.valueOf(known.getMessage()).lines(), known.details().stream())
                .limit(MOST_ERRORS)
                .map(it -> "  " + Ascii.truncate(Printable.line(it), LONGEST_ERROR, "..."))
                .toList()
            : List.<String>of();
    var text =
        "**The plan failed, so what this commit would do is not known.** The job's log says more."
            + (lines.isEmpty() ? "" : "\n\n" + Markdown.block("text", lines).strip());
    return show(_ -> text, false);
  }
}
