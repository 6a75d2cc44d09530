package dev.chandler.sandbox.kms;

import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.wire.Principal;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * A service's use of a key on someone's behalf.
 *
 * @param scope the service's region, and the account in which a key's id or alias is looked up
 * @param service the name that starts {@code kms:ViaService}
 */
public record KeyUse(
    ServiceContext surroundings,
    Scope scope,
    String service,
    Map<String, String> encryptionContext) {
  public static final String DECRYPT = "kms:Decrypt";
  public static final String ENCRYPT = "kms:Encrypt";
  public static final String GENERATE = "kms:GenerateDataKey";

  public static final String DENIED = "KMS.AccessDeniedException";
  public static final String NOT_FOUND = "KMS.NotFoundException";
  public static final String DISABLED = "KMS.DisabledException";
  public static final String INVALID_STATE = "KMS.InvalidStateException";

  /**
   * Returns the key's ARN, if it is enabled and the principal may do all of this with it.
   *
   * @throws Refused with one of this class's codes, which each service words in its own way
   */
  public String require(Principal principal, String reference, String... actions)
      throws IOException {
    var keys = new KmsKeys(surroundings.moto(), scope.account(), scope.region());
    var key =
        keys.find(reference)
            .orElseThrow(
                () -> new Refused(400, NOT_FOUND, "Key '" + reference + "' does not exist"));
    var context = new HashMap<String, String>();
    context.put("kms:viaservice", service + "." + scope.region() + ".amazonaws.com");
    encryptionContext.forEach(
        (name, value) ->
            context.put("kms:encryptioncontext:" + name.toLowerCase(Locale.ROOT), value));
    context.putAll(keys.tagContext(key));
    var policy = keys.policy(key);
    for (var action : actions) {
      var needed = Requirement.on(action, key.arn(), key.account(), policy).given(context);
      if (!surroundings.iam().allows(principal, needed)) {
        throw Refused.denied(principal, action, key.arn()).as(400, DENIED);
      }
    }
    return switch (key.state()) {
      case "Enabled" -> key.arn();
      case "Disabled" -> throw new Refused(400, DISABLED, key.arn() + " is disabled.");
      default -> throw new Refused(400, INVALID_STATE, key.arn() + " is pending deletion.");
    };
  }
}
