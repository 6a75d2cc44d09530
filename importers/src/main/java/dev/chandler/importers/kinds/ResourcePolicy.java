package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.IdentitySpec.Condition;
import dev.chandler.api.PolicyStatement;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.Grants;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Statement;
import dev.chandler.aws.links.Service;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The policy of a bucket, a queue or a topic.
 *
 * @param holder the resource that has the policy in the old state
 */
record ResourcePolicy(
    Draft draft, Service service, Instance holder, PolicyDocument found, CloudAccount account) {

  /**
   * Finds the policy. A resource of its own has the last word, since the copy in the main resource
   * is only as new as the last refresh.
   */
  static ResourcePolicy of(Draft draft, Drafts drafts, Service service, List<Instance> satellites) {
    var holder = satellites.isEmpty() ? draft.main() : satellites.getLast();
    var found = FoundStatement.policy(holder.text("policy"));
    satellites.forEach(draft::take);
    return new ResourcePolicy(
        draft, service, holder, found, FoundStatement.accountOf(draft, drafts, found));
  }

  /** Sets {@code statements}, and remarks on what stays and what is lax. */
  void carry() {
    var own = Carried.without(found, chandlers(), account).only(it -> !isDefault(it));
    var carried = Carried.of(own, account, this::candidate, this::render);
    draft.set("statements", joined(carried.items()));
    carried.reportRest(draft, holder, "the policy");
    own.statements().forEach(it -> remarkIfLax(new FoundStatement(it, account)));
  }

  /** SNS gives every topic a statement that lets its own account use it. */
  private boolean isDefault(JsonNode json) {
    var statement = new FoundStatement(json, account);
    return service == Service.SNS
        && !PolicyDocument.denies(json)
        && statement.principals().equals(List.of("*"))
        && statement.conditions().size() == 1
        && statement.hasConditionOn("aws:Source(Owner|Account)")
        && statement.conditions().getFirst().values().equals(List.of(account.accountId()));
  }

  /**
   * Whether a statement names everyone, and then narrows that with conditions. In a spec it would
   * need the Account to allow public access, which is far more than the statement gives.
   */
  private boolean onlyLooksPublic(FoundStatement statement) {
    return statement.effect() == IdentitySpec.Effect.Allow
        && statement.principals().contains("*")
        && !statement.conditions().isEmpty()
        && Drafts.ownerOf(draft.main()).isEmpty();
  }

  /** The statements that Chandler writes unasked, if it has had the resource. */
  private PolicyDocument chandlers() {
    if (Drafts.ownerOf(draft.main()).isEmpty()) {
      return PolicyDocument.EMPTY;
    }
    var arn = draft.main().arn();
    return PolicyDocument.from(
        List.of(
            Statement.denyingPlainHttp(List.of("s3:*"), List.of(arn, arn + "/*")),
            Statement.denyingPlainHttp(List.of("sns:Publish"), List.of(arn)),
            Statement.placeholder("sqs:GetQueueAttributes", arn, account)));
  }

  private List<Statement> render(PolicyStatement written) {
    return service.render(written, draft.main().arn(), account);
  }

  private List<PolicyStatement> candidate(JsonNode json) {
    var statement = new FoundStatement(json, account);
    var prefix = prefixOf(statement);
    var listing = new Condition("StringLike", "s3:prefix", List.of(prefix.orElse("") + "*"));
    return Stream.of(statement.principals())
        .filter(it -> !it.isEmpty() && !onlyLooksPublic(statement))
        .map(
            it ->
                new PolicyStatement(
                    statement.effect(),
                    it,
                    statement.actions(),
                    prefix.orElse(null),
                    statement.conditions().stream()
                        .filter(condition -> prefix.isEmpty() || !condition.equals(listing))
                        .toList()))
        .toList();
  }

  /** The prefix of the keys that a statement is about, or of those that it lets someone list. */
  private Optional<String> prefixOf(FoundStatement statement) {
    var objects = draft.main().arn() + "/";
    var patterns =
        statement.resources().equals(List.of(draft.main().arn()))
            ? Grants.texts(statement.json().at("/Condition/StringLike/s3:prefix")).toList()
            : statement.resources().stream()
                .map(it -> it.startsWith(objects) ? it.substring(objects.length()) : "")
                .toList();
    return patterns.stream()
        .filter(it -> patterns.size() == 1 && it.matches("[^*?$]+[*]"))
        .map(it -> it.substring(0, it.length() - 1))
        .findFirst();
  }

  /** A policy needs two statements to read and list under a prefix, and a spec needs one. */
  private static List<PolicyStatement> joined(List<PolicyStatement> statements) {
    var all = new LinkedHashMap<Object, PolicyStatement>();
    for (var it : statements) {
      all.merge(
          it.prefix() == null
              ? it
              : List.of(it.effect(), it.principals(), it.prefix(), it.conditions()),
          it,
          (first, next) ->
              new PolicyStatement(
                  first.effect(),
                  first.principals(),
                  Stream.concat(first.actions().stream(), next.actions().stream())
                      .distinct()
                      .toList(),
                  first.prefix(),
                  first.conditions()));
    }
    return List.copyOf(all.values());
  }

  private void remarkIfLax(FoundStatement statement) {
    var name = FoundStatement.nameOf(statement.json());
    if (PolicyDocument.denies(statement.json())) {
      return;
    }
    if (statement.principals().contains("*") && !statement.hasConditionOn(".*")) {
      draft.remark(Remark.Kind.TIGHTEN, holder, name + " allows everyone");
    } else if (statement.json().path("Principal").has("Service")
        && !statement.hasConditionOn("aws:Source.*")) {
      draft.remark(
          Remark.Kind.TIGHTEN,
          holder,
          name
              + " lets a service act for any AWS account. Give it a condition on aws:SourceAccount in AWS");
    }
  }

  boolean refusesPlainHttp() {
    return found.only(PolicyDocument::denies).statements().stream()
        .anyMatch(it -> new FoundStatement(it, account).hasConditionOn("aws:SecureTransport"));
  }

  /** The statement that lets a service send something to this resource on behalf of another. */
  Statement forLink(String action, String resource, String sender, String sourceArn) {
    return Statement.allow(List.of(action), List.of(resource))
        .toServices(List.of(sender), account.accountId(), List.of(sourceArn));
  }

  /** Whether the policy already allows what a link needs, so that the link would not change it. */
  boolean allows(Statement link) {
    return Grants.of(found).imply(Json.convert(link, JsonNode.class));
  }

  /** Leaves out of {@code statements} what these links now stand for. */
  void replaceWith(List<Statement> links) {
    if (draft.spec().get("statements") instanceof ArrayNode written) {
      written.removeIf(
          it ->
              Carried.without(
                      PolicyDocument.from(render(Json.convert(it, PolicyStatement.class))),
                      PolicyDocument.from(links),
                      account)
                  .isEmpty());
      if (written.isEmpty()) {
        draft.spec().remove("statements");
      }
    }
  }
}
