package dev.chandler.broker;

import org.apache.kafka.common.security.auth.AuthenticationContext;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SaslAuthenticationContext;
import org.apache.kafka.common.security.authenticator.DefaultKafkaPrincipalBuilder;

/**
 * Gives the broker's internal logins their own principal type. A client therefore cannot become a
 * super user, whatever user name its secret holds.
 */
public final class Principals extends DefaultKafkaPrincipalBuilder {
  public Principals() {
    super(null, null);
  }

  @Override
  public KafkaPrincipal build(AuthenticationContext context) {
    if (!(context instanceof SaslAuthenticationContext sasl)) {
      return KafkaPrincipal.ANONYMOUS;
    }
    var type =
        switch (context.listenerName()) {
          case "CONTROLLER", "REPLICATION" -> "Broker";
          case "IAM" -> IamAuthorizer.PRINCIPAL_TYPE;
          default -> KafkaPrincipal.USER_TYPE;
        };
    return new KafkaPrincipal(type, sasl.server().getAuthorizationID());
  }
}
