package dev.chandler.sandbox.kms;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Iam;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.Service;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Passes KMS calls to moto, and adds the checks that moto lacks. */
public record Kms(Moto moto, Iam iam) implements Service {
  /** moto starts each ciphertext with its key's id, which takes this many bytes. */
  private static final int KEY_ID_BYTES = 36;

  private static final Set<String> NOT_WHILE_PENDING_DELETION =
      Set.of(
          "CreateAlias",
          "UpdateAlias",
          "EnableKey",
          "DisableKey",
          "EnableKeyRotation",
          "DisableKeyRotation",
          "ScheduleKeyDeletion",
          "TagResource",
          "UpdateKeyDescription");

  /** Describes a call. A key has no name, so its description and aliases are used instead. */
  @Override
  public Operation operation(Request request, String account, String region) {
    return Operation.of(request, "kms")
        .on(() -> names(new KmsKeys(moto, account, region), request.json()));
  }

  private static String names(KmsKeys keys, JsonNode input) throws IOException {
    var names = new LinkedHashSet<String>();
    var key = keys.find(reference(input));
    if (key.isPresent()) {
      names.add(key.get().arn());
      names.add(key.get().description());
      names.addAll(keys.aliases(key.get()));
    } else {
      names.add(reference(input));
    }
    names.add(input.path("Description").asText());
    names.add(input.path("AliasName").asText());
    names.remove("");
    return String.join(" ", names);
  }

  @Override
  public List<Requirement> requirements(Call call) throws IOException {
    return access(call).requirements();
  }

  private KeyAccess access(Call call) throws IOException {
    return new KeyAccess(keys(call), call, keys(call).find(reference(call.request().json())));
  }

  @Override
  public Reply answer(Call call) throws IOException {
    var keys = keys(call);
    var action = call.operation().action();
    var input = call.request().json();
    if (KmsKeys.isAwsManaged(input.path("AliasName").asText())) {
      throw new Refused(400, "NotAuthorizedException", "The prefix alias/aws/ is reserved");
    }
    int days = input.path("PendingWindowInDays").asInt(30);
    if (days < 7 || days > 30) {
      throw new Refused(400, "ValidationException", "PendingWindowInDays must be between 7 and 30");
    }
    if (NOT_WHILE_PENDING_DELETION.contains(action)) {
      var key = existing(keys, reference(input));
      if (key.state().equals("PendingDeletion")) {
        throw new Refused(400, "KMSInvalidStateException", key.arn() + " is pending deletion.");
      }
      // Some of these actions fail in moto when given an ARN, so pass the key's id.
      if (input.path("KeyId").asText().equals(key.arn())) {
        input.put("KeyId", key.id());
      }
    }
    if (action.equals("UpdateAlias")) {
      return moveAlias(keys, input);
    }
    var access = access(call);
    if (action.matches("(Get|Put)KeyPolicy")) {
      input.put("KeyId", existing(keys, reference(input)).id());
      input.put("PolicyName", input.path("PolicyName").asText("default"));
    }
    if (action.equals("PutKeyPolicy") || (action.equals("CreateKey") && input.has("Policy"))) {
      input.put("Policy", checkedPolicy(access, input));
    }
    if (action.matches("(En|De)crypt|GenerateDataKey.*")) {
      access.key().ifPresent(Kms::checkEnabled);
    }
    var reply = access.key().map(keys::holding).orElseGet(keys::api).forward(call, input);
    return KmsKeys.isAwsManaged(reference(input))
        ? reply.saying(reply.text().replace("\"CUSTOMER\"", "\"AWS\""))
        : reply;
  }

  private String checkedPolicy(KeyAccess access, JsonNode input) throws IOException {
    var caller = access.call().caller();
    var policy = KeyPolicy.checked(input.path("Policy").asText(), moto, caller.account());
    if (!input.path("BypassPolicyLockoutSafetyCheck").asBoolean()
        && !iam.allows(caller, access.toReplace(policy))) {
      throw KeyPolicy.lockout();
    }
    return policy;
  }

  private static void checkEnabled(KmsKeys.Key key) {
    switch (key.state()) {
      case "Enabled" -> {}
      case "Disabled" -> throw new Refused(400, "DisabledException", key.arn() + " is disabled.");
      default ->
          throw new Refused(400, "KMSInvalidStateException", key.arn() + " is pending deletion.");
    }
  }

  /** Deletes and recreates an alias. moto's UpdateAlias deletes it and then fails to find it. */
  private static Reply moveAlias(KmsKeys keys, ObjectNode input) throws IOException {
    var deleted = keys.api().write("DeleteAlias", input);
    return deleted.succeeded() ? keys.api().write("CreateAlias", input) : deleted;
  }

  private static KmsKeys.Key existing(KmsKeys keys, String reference) throws IOException {
    return keys.find(reference)
        .orElseThrow(
            () -> new Refused(400, "NotFoundException", "Key '" + reference + "' does not exist"));
  }

  private static String reference(JsonNode input) {
    if (!input.has("KeyId") && input.has("CiphertextBlob")) {
      var blob = Base64.getMimeDecoder().decode(input.path("CiphertextBlob").asText());
      return new String(blob, 0, Math.min(blob.length, KEY_ID_BYTES), StandardCharsets.US_ASCII);
    }
    return input
        .path("KeyId")
        .asText(input.path("TargetKeyId").asText(input.path("AliasName").asText()));
  }

  private KmsKeys keys(Call call) {
    return new KmsKeys(moto, call.account(), call.region());
  }
}
