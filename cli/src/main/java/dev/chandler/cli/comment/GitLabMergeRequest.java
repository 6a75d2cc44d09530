package dev.chandler.cli.comment;

import java.util.List;
import java.util.Map;

/**
 * A merge request on GitLab.
 *
 * @param root the address of the REST API
 * @param request the merge request's address in it
 */
record GitLabMergeRequest(RestApi api, String root, String request, String commit, String logUrl)
    implements PullRequest {
  private static final String PERMISSION =
      "GITLAB_TOKEN must be an access token with the scope api and the role Reporter. CI_JOB_TOKEN cannot write comments.";

  /** Set only if the pipeline runs on the result of the merge, which is another commit. */
  private static final String SOURCE_COMMIT = "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA";

  static GitLabMergeRequest in(JobVariables variables) {
    var root = variables.get("CI_API_V4_URL");
    var request =
        "%s/projects/%s/merge_requests/%s"
            .formatted(
                root,
                variables.get("CI_MERGE_REQUEST_PROJECT_ID"),
                variables.get("CI_MERGE_REQUEST_IID"));
    return new GitLabMergeRequest(
        new RestApi(variables.token("GITLAB_TOKEN", PERMISSION), PERMISSION),
        root,
        request,
        variables.get(variables.has(SOURCE_COMMIT) ? SOURCE_COMMIT : "CI_COMMIT_SHA"),
        variables.get("CI_JOB_URL"));
  }

  @Override
  public int mostBytes() {
    return 1_000_000;
  }

  @Override
  public String head() {
    return api.get(request).path("sha").asText();
  }

  @Override
  public List<Comment> ownComments() {
    var self = api.get(root + "/user").path("id");
    return api.list(request + "/notes?order_by=created_at&sort=asc").stream()
        .filter(it -> it.at("/author/id").equals(self) && !it.path("system").asBoolean())
        .map(it -> new Comment(it.path("id").asLong(), it.path("body").asText()))
        .toList();
  }

  @Override
  public void add(String body) {
    api.call("POST", request + "/notes", Map.of("body", body));
  }

  @Override
  public void edit(Comment comment, String body) {
    api.call("PUT", request + "/notes/" + comment.id(), Map.of("body", body));
  }

  @Override
  public void delete(Comment comment) {
    api.call("DELETE", request + "/notes/" + comment.id(), Map.of());
  }
}
