package dev.chandler.tofu.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.chandler.api.Api;
import dev.chandler.api.ModuleSource;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The one gateway to the Git repositories and OCI registries that hold OpenTofu modules. */
public final class ModuleSources {
  static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Function<String, Optional<Map<String, String>>> secrets;
  private final AllowedProvider provider;

  /**
   * Recent inspections. A plan of a changed Recipe asks for its module once for each Resource that
   * uses it.
   */
  private final Cache<ModuleSource, ModuleInspection> recent =
      CacheBuilder.newBuilder().maximumSize(16).expireAfterWrite(Duration.ofMinutes(5)).build();

  /** The {@code secrets} function reads a Secret in Chandler's own namespace, by name. */
  public ModuleSources(
      Function<String, Optional<Map<String, String>>> secrets, AllowedProvider provider) {
    this.provider = provider;
    this.secrets = secrets;
  }

  /**
   * Fetches and inspects an OpenTofu module.
   *
   * @throws Failure if the module cannot be fetched
   */
  public ModuleInspection inspect(ModuleSource source) {
    var inspection = recent.getIfPresent(source);
    if (inspection == null) {
      inspection =
          ModuleInspector.inspect(fetch(source), Strings.nullToEmpty(source.path()), provider);
      recent.put(source, inspection);
    }
    return inspection;
  }

  private FileTree fetch(ModuleSource source) {
    var tree = new FileTree(source.exclude());
    try {
      if (source.git() != null) {
        new GitCommit(source.git().url(), source.git().commit(), login(source)).copyTo(tree, "");
      } else if (source.oci() != null) {
        new OciArtifact(source.oci(), login(source)).copyTo(tree);
      }
      for (var file : source.files().entrySet()) {
        tree.add(file.getKey(), new ByteArrayInputStream(file.getValue().getBytes(UTF_8)));
      }
      return tree;
    } catch (IOException e) {
      throw Failure.temporary(
          "Fetching the module: "
              + requireNonNullElse(e.getMessage(), e.getClass().getSimpleName()));
    }
  }

  private Optional<RepositoryLogin> login(ModuleSource source) {
    var name = source.credentialsSecret();
    if (name == null) {
      return Optional.empty();
    }
    var which = "Secret " + Api.NAMESPACE + "/" + name;
    var keys =
        secrets
            .apply(name)
            .orElseThrow(
                () ->
                    Failure.waitingForDependency(
                        "Waiting for " + which + ", which does not exist"));
    var username = keys.get("username");
    var password = keys.get("password");
    if (username == null || password == null) {
      throw unavailable(which + " lacks the key username or password", "Add it.");
    }
    return Optional.of(new RepositoryLogin(username.strip(), password.strip()));
  }

  static Failure unavailable(String why, String fix) {
    return Failure.permanent(Reason.ModuleUnavailable, "spec.module: " + why, fix);
  }

  static Failure denied(String place) {
    return unavailable(
        place + " is not there, or wants another login",
        "Check the address, and spec.module.credentialsSecret.");
  }

  static Failure refused(String why, String fix) {
    return Failure.permanent(Reason.ModuleRefused, "spec.module: " + why, fix);
  }
}
