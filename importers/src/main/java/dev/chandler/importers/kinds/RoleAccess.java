package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.IdentitySpec.Level;
import dev.chandler.aws.AccessTarget;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.Grants;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Statement;
import dev.chandler.core.Address;
import dev.chandler.core.Json;
import dev.chandler.core.Lineage;
import dev.chandler.core.Outputs;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Remark;
import dev.chandler.operator.kinds.AllKinds;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns a role's inline policies into {@code access}, where they say exactly what Chandler would,
 * and into {@code statements} otherwise.
 */
record RoleAccess(Draft identity, Drafts drafts) {

  /** One entry of {@code access}, and the statements that the operator makes of it. */
  private record Entry(IdentitySpec.Access written, PolicyDocument policy) {}

  void carry(List<RolePolicyParts.Inline> policies) {
    var all =
        policies.stream()
            .map(RolePolicyParts.Inline::policy)
            .reduce(PolicyDocument.EMPTY, PolicyDocument::plus);
    var account = FoundStatement.accountOf(identity, drafts, PolicyDocument.EMPTY);
    var entries = exact(candidates(all), all, account);
    identity.set("access", Lists.transform(entries, Entry::written));
    var stated = policyOf(entries).plus(PolicyDocument.from(List.of(Statement.NO_ACCESS)));
    for (var inline : policies) {
      var carried =
          Carried.of(
              Carried.without(inline.policy(), stated, account),
              account,
              it -> List.of(asWritten(new FoundStatement(it, account))),
              it -> List.of(Statement.of(it)));
      carried.items().forEach(it -> identity.add("statements", it));
      carried.reportRest(identity, inline.holder(), "the policy " + inline.name());
      carried.items().stream()
          .filter(it -> it.effect() == IdentitySpec.Effect.Allow)
          .flatMap(it -> it.actions().stream())
          .filter(it -> it.matches("([\\w-]+:)?[*]"))
          .forEach(
              it ->
                  identity.remark(
                      Remark.Kind.TIGHTEN,
                      inline.holder(),
                      "allows "
                          + it
                          + ". Name the actions in spec.statements, or use spec.access"));
    }
  }

  private static IdentitySpec.InlineStatement asWritten(FoundStatement statement) {
    return new IdentitySpec.InlineStatement(
        statement.effect(), statement.actions(), statement.resources(), statement.conditions());
  }

  private static PolicyDocument policyOf(List<Entry> entries) {
    return entries.stream().map(Entry::policy).reduce(PolicyDocument.EMPTY, PolicyDocument::plus);
  }

  /**
   * The entries that are granted by statements which say nothing else. Dropping an entry may leave
   * a statement that says more than the others need, so this repeats until none is dropped.
   */
  private static List<Entry> exact(
      List<Entry> entries, PolicyDocument found, CloudAccount account) {
    var held = Grants.of(Grants.of(policyOf(entries)).sameIn(found, account));
    var granted = entries.stream().filter(it -> isImplied(it, held)).toList();
    return granted.size() == entries.size()
        ? withoutLesser(entries)
        : exact(granted, found, account);
  }

  private static boolean isImplied(Entry entry, Grants grants) {
    return entry.policy().statements().stream().allMatch(grants::imply);
  }

  /** Leaves out Read and Write where there is ReadWrite for the same. */
  private static List<Entry> withoutLesser(List<Entry> entries) {
    var best = new LinkedHashMap<List<Object>, Entry>();
    entries.forEach(
        it ->
            best.putIfAbsent(
                List.of(it.written().targets(), Strings.nullToEmpty(it.written().prefix())), it));
    return List.copyOf(best.values());
  }

  /** Every level of access to each object that the policies name, the highest level first. */
  private List<Entry> candidates(PolicyDocument found) {
    return found.statements().stream()
        .flatMap(it -> Grants.texts(it.path("Resource")))
        .distinct()
        .flatMap(
            arn ->
                Stream.of(Level.ReadWrite, Level.Write, Level.Read)
                    .flatMap(level -> entry(arn, level).stream()))
        .toList();
  }

  private Optional<Entry> entry(String arn, Level level) {
    var prefix = arn.replaceFirst("^[^/]*/?", "").replaceFirst("[*]$", "");
    return Stream.of("Bucket", "Queue", "Topic")
        .flatMap(it -> drafts.withArn(it, arn.replaceFirst("/.*", "")).stream())
        .filter(it -> it.account().equals(identity.account()))
        .filter(it -> it.kind().equals("Bucket") == arn.matches(".*/[^*?$]*[*]"))
        .findFirst()
        .map(
            target -> {
              var written =
                  JsonNodeFactory.instance
                      .objectNode()
                      .put(Ascii.toLowerCase(target.kind()), target.name())
                      .put("prefix", Strings.emptyToNull(prefix))
                      .put("level", level.name());
              return entry(Json.convert(written, IdentitySpec.Access.class), target);
            });
  }

  private Entry entry(IdentitySpec.Access written, Draft target) {
    var main = target.main();
    var outputs =
        new HashMap<String, Object>(
            Map.of(
                "name", target.name(),
                "arn", main.arn(),
                "url", main.text("id"),
                "region", main.region().orElse(""),
                "accountId", "",
                "kmsKeyArns", new KeyField(target).arns(drafts)));
    target.taken().stream()
        .filter(it -> it.type().equals("aws_sqs_queue") && !it.arn().equals(main.arn()))
        .forEach(it -> outputs.put("deadLetterArn", it.arn()));
    var kind = (AccessTarget) AllKinds.OFFLINE.get(target.kind()).logic();
    var user = new Address("", "", identity.namespace(), identity.kind(), identity.name());
    return new Entry(
        written,
        PolicyDocument.from(
            kind.statements(
                List.of(kind.access(written, new Outputs(outputs), new Lineage(user, Map.of()))))));
  }
}
