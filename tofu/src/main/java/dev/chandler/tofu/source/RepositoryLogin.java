package dev.chandler.tofu.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/** What a repository is read with. */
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
