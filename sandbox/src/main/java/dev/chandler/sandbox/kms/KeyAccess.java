package dev.chandler.sandbox.kms;

import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Requirement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The permissions that a call to KMS needs.
 *
 * @param key the key that the call names, if it exists
 */
record KeyAccess(KmsKeys keys, Call call, Optional<KmsKeys.Key> key) {
  /** The actions that another account can be allowed. No policy lets it manage a key. */
  private static final Pattern ACROSS_ACCOUNTS =
      Pattern.compile(
          "(En|De|ReEn)crypt|Generate.*|Sign|Verify.*|.*Grants?|DescribeKey|GetKeyRotationStatus|GetPublicKey");

  List<Requirement> requirements() throws IOException {
    var action = call.operation().action();
    var input = call.request().json();
    var context = KmsKeys.asContext("aws:RequestTag/", input);
    input
        .path("EncryptionContext")
        .forEachEntry(
            (name, value) ->
                context.put(
                    "kms:encryptioncontext:" + name.toLowerCase(Locale.ROOT), value.asText()));
    var needs = new ArrayList<Requirement>();
    needs.add(
        key.isEmpty() || action.equals("ListAliases")
            ? Requirement.of(call, "*").given(context)
            : on(key.get(), context));
    if (input.has("AliasName")) {
      needs.add(Requirement.of(call, Scope.of(call).arn("kms", input.path("AliasName").asText())));
    }
    if (action.equals("CreateKey") && input.has("Tags")) {
      needs.add(Requirement.of(call, "kms:TagResource", "*").given(context));
    }
    return needs;
  }

  private Requirement on(KmsKeys.Key found, Map<String, String> ofRequest) throws IOException {
    var context = new HashMap<>(ofRequest);
    context.putAll(keys.tagContext(found));
    var applies =
        found.account().equals(call.account())
            || ACROSS_ACCOUNTS.matcher(call.operation().action()).matches();
    return Requirement.of(call, found.arn())
        .ownedBy(found.account(), applies ? keys.policy(found) : "")
        .given(context);
  }

  /** Returns what the caller would need to replace a policy, once the key has it. */
  Requirement toReplace(String policy) throws IOException {
    var arn = key.map(KmsKeys.Key::arn).orElse(Scope.of(call).arn("kms", "key/new"));
    return Requirement.on("kms:PutKeyPolicy", arn, call.account(), policy)
        .given(
            key.isPresent()
                ? keys.tagContext(key.get())
                : KmsKeys.asContext("aws:ResourceTag/", call.request().json()));
  }
}
