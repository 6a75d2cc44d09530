package dev.chandler.cli.comment;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A pull request on GitHub.
 *
 * @param repository the repository's address in the REST API
 */
record GitHubPullRequest(
    RestApi api, String repository, String graphQl, long number, String commit, String logUrl)
    implements PullRequest {
  private static final String PERMISSION =
      "GITHUB_TOKEN needs the permission pull-requests: write, which a fork's pull request never gets.";

  static GitHubPullRequest in(JobVariables variables) {
    var name = variables.get("GITHUB_REPOSITORY");
    var request = event(variables).path("pull_request");
    if (!request.has("number")) {
      throw new CommandFailure("--comment needs a workflow that runs on the event pull_request");
    }
    return new GitHubPullRequest(
        new RestApi(variables.token("GITHUB_TOKEN", "Set it to ${{ github.token }}"), PERMISSION),
        variables.get("GITHUB_API_URL") + "/repos/" + name,
        variables.get("GITHUB_GRAPHQL_URL"),
        request.path("number").asLong(),
        request.at("/head/sha").asText(),
        "%s/%s/actions/runs/%s"
            .formatted(variables.get("GITHUB_SERVER_URL"), name, variables.get("GITHUB_RUN_ID")));
  }

  private static JsonNode event(JobVariables variables) {
    try {
      return Json.readOrMissing(Files.readString(Path.of(variables.get("GITHUB_EVENT_PATH"))));
    } catch (IOException e) {
      throw new CommandFailure("GITHUB_EVENT_PATH: " + CommandFailure.describe(e));
    }
  }

  @Override
  public int mostBytes() {
    return 65_536;
  }

  @Override
  public String head() {
    return api.get(repository + "/pulls/" + number).at("/head/sha").asText();
  }

  /** The REST API does not tell a workflow's token who it is, and GraphQL does. */
  @Override
  public List<Comment> ownComments() {
    var self =
        api.call("POST", graphQl, Map.of("query", "{ viewer { login } }")).at("/data/viewer/login");
    if (!self.isTextual()) {
      throw new CommandFailure(
          "the comment was not posted: GitHub did not say whose GITHUB_TOKEN is. Run the job again.");
    }
    return api.list(comments()).stream()
        .filter(it -> it.at("/user/login").equals(self))
        .map(it -> new Comment(it.path("id").asLong(), it.path("body").asText()))
        .toList();
  }

  @Override
  public void add(String body) {
    api.call("POST", comments(), Map.of("body", body));
  }

  @Override
  public void edit(Comment comment, String body) {
    api.call("PATCH", address(comment), Map.of("body", body));
  }

  @Override
  public void delete(Comment comment) {
    api.call("DELETE", address(comment), Map.of());
  }

  private String comments() {
    return repository + "/issues/" + number + "/comments";
  }

  private String address(Comment comment) {
    return repository + "/issues/comments/" + comment.id();
  }
}
