package dev.chandler.broker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallback;
import org.apache.kafka.common.security.oauthbearer.internals.secured.BasicOAuthBearerToken;
import org.jspecify.annotations.Nullable;

/** Has the gateway check the token that a client presents over SASL/OAUTHBEARER. */
public final class IamLogins implements AuthenticateCallbackHandler {
  /** The length of a session, after which a client must log in again. */
  private static final Duration SESSION = Duration.ofMinutes(15);

  private @Nullable GatewayAuthClient doorman;

  @Override
  public void configure(Map<String, ?> config, String mechanism, List<AppConfigurationEntry> jaas) {
    doorman = GatewayAuthClient.in(jaas.getFirst().getOptions());
  }

  @Override
  public void handle(Callback[] callbacks) throws IOException, UnsupportedCallbackException {
    for (var callback : callbacks) {
      if (!(callback instanceof OAuthBearerValidatorCallback login)) {
        throw new UnsupportedCallbackException(callback);
      }
      var caller = requireNonNull(doorman).ask("identity", login.tokenValue());
      if (caller.isPresent()) {
        long now = System.currentTimeMillis();
        login.token(
            new BasicOAuthBearerToken(
                login.tokenValue(), Set.of(), now + SESSION.toMillis(), caller.get(), now));
      } else {
        login.error("invalid_token", null, null);
      }
    }
  }

  @Override
  public void close() {}
}
