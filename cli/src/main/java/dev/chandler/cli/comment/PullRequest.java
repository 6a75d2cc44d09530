package dev.chandler.cli.comment;

import dev.chandler.core.CommandFailure;
import java.util.List;
import java.util.Map;

/** The pull request or merge request that a CI job runs for. */
sealed interface PullRequest permits GitHubPullRequest, GitLabMergeRequest {
  /** A comment that is not on a line of code. */
  record Comment(long id, String body) {}

  /**
   * Finds the request in a job's variables.
   *
   * @throws CommandFailure if they name none, or have no token
   */
  static PullRequest in(Map<String, String> environment) {
    var variables = new JobVariables(environment);
    if (variables.has("GITHUB_ACTIONS")) {
      return GitHubPullRequest.in(variables);
    }
    if (variables.has("GITLAB_CI")) {
      return GitLabMergeRequest.in(variables);
    }
    throw new CommandFailure(
        "--comment works only in a job of GitHub Actions or GitLab CI. Elsewhere, post the output of -o markdown");
  }

  /** The commit that the job runs for. */
  String commit();

  /** The address of the job's log. */
  String logUrl();

  /** The size up to which the service is certain to take a comment. */
  int mostBytes();

  /** Asks for the request's newest commit. */
  String head();

  /** Asks for the comments that the token's own user has written, the oldest first. */
  List<Comment> ownComments();

  void add(String body);

  void edit(Comment comment, String body);

  void delete(Comment comment);
}
