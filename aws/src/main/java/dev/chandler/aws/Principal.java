package dev.chandler.aws;

import com.google.common.base.Splitter;
import dev.chandler.api.Wildcards;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Whom a statement in a spec is about. */
public record Principal(Type type, String name) {

  /** The word with which an Account lets statements allow everyone. */
  public static final String PUBLIC = "public";

  private static final String ARN = "arn:aws[a-z-]*:iam::\\d{12}:";

  /** The forms in which a principal can be written. */
  public enum Type {
    EVERYONE("\\*"),
    ACCOUNT("\\d{12}|" + ARN + "root"),
    ROLE_OR_USER(ARN + "(role|user)/[\\w+=,.@/-]+"),
    ORGANIZATION("o-[a-z0-9]{10,32}"),
    SERVICE("[a-z0-9.-]+\\.amazonaws\\.com(\\.cn)?"),
    OIDC_PROVIDER(ARN + "oidc-provider/[\\w.:/-]+"),
    SAML_PROVIDER(ARN + "saml-provider/[\\w.-]+");

    private final String form;

    Type(String form) {
      this.form = form;
    }
  }

  public static Optional<Principal> parse(String text) {
    return Stream.of(Type.values())
        .filter(it -> Pattern.matches(it.form, text))
        .findFirst()
        .map(it -> new Principal(it, text));
  }

  /** A principal of a spec that has no problems. */
  public static Principal of(String text) {
    return parse(text).orElseThrow();
  }

  public static String rootOf(String partition, String accountId) {
    return "arn:" + partition + ":iam::" + accountId + ":root";
  }

  public boolean isProvider() {
    return type == Type.OIDC_PROVIDER || type == Type.SAML_PROVIDER;
  }

  /** The id of the AWS account that the principal belongs to, if its name says. */
  public Optional<String> accountId() {
    return name.startsWith("arn:")
        ? Optional.of(Splitter.on(':').splitToList(name).get(4))
        : Optional.of(name).filter(_ -> type == Type.ACCOUNT);
  }

  /**
   * Whether these entries of an Account's {@code allowedPrincipals} cover the principal. An
   * account's id does not cover its identity providers, which admit people from anywhere.
   */
  boolean isAmong(List<String> allowed) {
    return switch (type) {
      case EVERYONE -> allowed.contains(PUBLIC);
      case ACCOUNT, ROLE_OR_USER ->
          Wildcards.anyCovers(allowed, name)
              || allowed.stream()
                  .flatMap(it -> parse(it).stream())
                  .anyMatch(it -> it.type == Type.ACCOUNT && it.accountId().equals(accountId()));
      default -> Wildcards.anyCovers(allowed, name);
    };
  }
}
