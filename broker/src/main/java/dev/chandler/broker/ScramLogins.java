package dev.chandler.broker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.ScramCredentialCallback;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.jspecify.annotations.Nullable;

/** Gives Kafka's SCRAM server the password that a user's secret holds at this moment. */
public final class ScramLogins implements AuthenticateCallbackHandler {
  private static final ScramMechanism MECHANISM = ScramMechanism.SCRAM_SHA_512;

  private @Nullable GatewayAuthClient doorman;

  @Override
  public void configure(Map<String, ?> config, String mechanism, List<AppConfigurationEntry> jaas) {
    doorman = GatewayAuthClient.in(jaas.getFirst().getOptions());
  }

  @Override
  public void handle(Callback[] callbacks) throws IOException, UnsupportedCallbackException {
    var user = "";
    for (var callback : callbacks) {
      switch (callback) {
        case NameCallback name -> user = name.getDefaultName();
        case ScramCredentialCallback wanted ->
            requireNonNull(doorman)
                .ask("password", user)
                .map(ScramLogins::credential)
                .ifPresent(wanted::scramCredential);
        default -> throw new UnsupportedCallbackException(callback);
      }
    }
  }

  private static ScramCredential credential(String password) {
    try {
      return new ScramFormatter(MECHANISM).generateCredential(password, MECHANISM.minIterations());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {}
}
