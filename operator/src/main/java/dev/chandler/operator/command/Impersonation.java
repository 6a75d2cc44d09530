package dev.chandler.operator.command;

import com.google.common.base.Strings;
import com.google.common.net.PercentEscaper;
import dev.chandler.core.CommandFailure;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/**
 * The {@code as} settings of a kubeconfig's user. The client can send them but does not read them,
 * and would act with the rights and the name of the user who logs in.
 */
final class Impersonation {
  /** An extra's key is sent as a part of a header's name. */
  private static final PercentEscaper KEYS = new PercentEscaper("-_.", false);

  private Impersonation() {}

  static void applyTo(Config config) {
    userOf(config).ifPresent(it -> apply(it, config));
  }

  private static void apply(AuthInfo user, Config config) {
    if (!Strings.isNullOrEmpty(user.getAsUid())) {
      throw new CommandFailure(
          "the kubeconfig's user has as-uid, which Chandler cannot send; remove it, or choose another context");
    }
    if (!Strings.isNullOrEmpty(user.getAs())) {
      config.setImpersonateUsername(user.getAs());
    }
    if (user.getAsGroups() != null && !user.getAsGroups().isEmpty()) {
      config.setImpersonateGroups(user.getAsGroups().toArray(String[]::new));
    }
    if (user.getAsUserExtra() != null) {
      var extras = new HashMap<String, List<String>>();
      user.getAsUserExtra().forEach((key, values) -> extras.put(KEYS.escape(key), values));
      config.setImpersonateExtras(extras);
    }
  }

  private static Optional<AuthInfo> userOf(Config config) {
    var context = config.getCurrentContext();
    var file = context == null ? null : config.getFileWithAuthInfo();
    if (context == null || file == null) {
      return Optional.empty();
    }
    try (var in = Files.newInputStream(file.toPath())) {
      return new KubernetesSerialization()
          .unmarshal(in, io.fabric8.kubernetes.api.model.Config.class).getUsers().stream()
              .filter(it -> context.getContext().getUser().equals(it.getName()))
              .findFirst()
              .map(NamedAuthInfo::getUser);
    } catch (IOException e) {
      throw new CommandFailure("cannot read the kubeconfig: " + CommandFailure.describe(e));
    }
  }
}
