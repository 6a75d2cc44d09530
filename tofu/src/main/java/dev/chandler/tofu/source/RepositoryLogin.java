package dev.chandler.tofu.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/** The credentials for a Git repository or an OCI registry. */
record RepositoryLogin(String username, String password) {
  String basic() {
    return "Basic "
        + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return "Login";
  }
}
