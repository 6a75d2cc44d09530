package dev.chandler.e2e.isolation;

import com.google.common.base.Strings;
import dev.chandler.e2e.rig.Team;

/** Writes objects as text, since the tests' own client cannot read them all. */
record Store(Team team) {
  /** Returns whether the API server took it. */
  boolean create(String collection, String json) {
    return send("POST", collection, "application/json", json);
  }

  boolean patch(String path, String json) {
    return send("PATCH", path, "application/merge-patch+json", json);
  }

  boolean delete(String path) {
    return send("DELETE", path, "application/json", "{\"gracePeriodSeconds\": 0}");
  }

  /** Empty if there is no such object. */
  String read(String path) {
    return Strings.nullToEmpty(team.rig().kube().raw(path));
  }

  String collection(String apiVersion, String plural, boolean namespaced) {
    return (apiVersion.equals("v1") ? "/api/" : "/apis/")
        + apiVersion
        + (namespaced ? "/namespaces/" + team.namespace() : "")
        + "/"
        + plural;
  }

  private boolean send(String method, String path, String type, String body) {
    var kube = team.rig().kube();
    var http = kube.getHttpClient();
    var request =
        http.newHttpRequestBuilder()
            .uri(kube.getMasterUrl() + path.substring(1))
            .method(method, type, body);
    return http.sendAsync(request.build(), String.class).join().isSuccessful();
  }
}
