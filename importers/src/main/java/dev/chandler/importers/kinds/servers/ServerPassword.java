package dev.chandler.importers.kinds.servers;

import dev.chandler.core.PasswordRules;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import java.util.List;
import java.util.Optional;

/**
 * Finds the password that a server's clients use. Adoption never sets a password, so a wrong one
 * stalls the object and harms no client.
 *
 * @param attribute the provider's name for the password
 */
record ServerPassword(Draft draft, Drafts drafts, String attribute, PasswordRules.Form form) {
  private static final String KEY = "password";

  /** Whether the importer has already said where the password is. */
  static boolean hasSource(Draft draft) {
    return draft.spec().has("passwordSecret") || draft.spec().at("/secret/name").isTextual();
  }

  /**
   * The password in the state. That of Chandler's own state is the first one that it ever set, and
   * using it could bring a retired one back.
   */
  Optional<String> stated() {
    var found = new Attributes(draft.main());
    return found.text(attribute).filter(_ -> !found.wasChandlers());
  }

  /** Whether the configuration passes a password that the state does not keep. */
  boolean isWriteOnly() {
    return new Attributes(draft.main()).number(attribute + "_wo_version").orElse(0) != 0;
  }

  /** Names a Secret in the spec, and either fills it or tells the user to. */
  void supply() {
    draft.set("passwordSecret", draft.secretName());
    var generator = generator();
    var stated = stated().filter(form::accepts);
    if (stated.isPresent()) {
      draft.keepSecret(KEY, stated.get());
      generator
          .filter(it -> !it.text("result").equals(stated.get()))
          .ifPresent(it -> askToCheck("differs from that of " + it.address() + ", and may be old"));
    } else if (generator.isPresent() && isWriteOnly()) {
      draft.keepSecret(KEY, generator.get().text("result"));
      askToCheck("is that of " + generator.get().address() + ", since the server's is write-only");
    } else {
      draft.remark(
          Remark.Kind.TASK,
          "its password is not known. Create Secret "
              + draft.secretName()
              + " with the present one under the key password"
              + (new Attributes(draft.main()).wasChandlers()
                  ? "; chandler export wrote it to secrets.auto.tfvars.json"
                  : ""));
    }
    generator.ifPresent(
        it ->
            drafts.leave(
                it,
                "is nothing in AWS, and other resources may refer to it. Remove it once none does"));
  }

  private void askToCheck(String doubt) {
    draft.remark(
        Remark.Kind.TASK,
        "the password in Secret "
            + draft.secretName()
            + " "
            + doubt
            + ". Check that it is the one that clients use");
  }

  /** The random_password that the server refers to, if there is only one that it can be. */
  private Optional<Instance> generator() {
    var server = draft.main();
    List<Instance> candidates =
        drafts.estate().ofType("random_password").stream()
            .filter(it -> it.source().equals(server.source()))
            .filter(it -> server.module().startsWith(it.module()))
            .filter(it -> server.dependencies().contains(it.block()))
            .filter(it -> form.accepts(it.text("result")))
            .toList();
    var sameKey = candidates.stream().filter(it -> it.key().equals(server.key())).toList();
    var isOneBlock = candidates.stream().map(Instance::block).distinct().count() == 1;
    var likely = candidates.size() > 1 && isOneBlock ? sameKey : candidates;
    return likely.size() == 1 ? Optional.of(likely.getFirst()) : Optional.empty();
  }
}
