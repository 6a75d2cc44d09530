package dev.chandler.aws.identity;

import com.google.common.base.Strings;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.Sharing.Extent;
import dev.chandler.aws.Access;
import dev.chandler.aws.AccessTarget;
import dev.chandler.aws.Placement;
import dev.chandler.aws.RefusalStep;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.links.PolicyKind;
import dev.chandler.aws.links.SharedUse;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.manifests.Kinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An Identity's {@code spec.access} with its targets looked up, and without what they do not give.
 *
 * @param requests what the targets of other namespaces and AWS accounts must know or do
 * @param refusal for the first entry that asks for more than it gets
 */
record AccessEntries(List<Access> access, List<Request> requests, Optional<RefusalStep> refusal) {

  static Reference target(IdentitySpec.Access entry) {
    var target = entry.targets().firstEntry();
    return new Reference(target.getKey(), target.getValue());
  }

  static AccessEntries of(
      IdentitySpec spec, String roleArn, Placement place, BlueprintContext context, Kinds kinds) {
    var access = new ArrayList<Access>();
    var requests = new ArrayList<Request>();
    var refusals = new ArrayList<RefusalStep>();
    SpecRules.each(
        "spec.access",
        spec.access(),
        (field, entry) -> {
          var target = target(entry);
          var kind = (AccessTarget) kinds.get(target.kind()).logic();
          var use =
              SharedUse.of(
                  field,
                  target,
                  new Extent(entry.level(), Strings.nullToEmpty(entry.prefix())),
                  context);
          use.refusal().ifPresent(refusals::add);
          use.permitted()
              .ifPresent(
                  extent -> {
                    if (!(kind instanceof PolicyKind)) {
                      place.checkSameAccount("spec.access", target, use.outputs());
                    }
                    var found =
                        kind.access(narrowed(entry, extent), use.outputs(), context.lineage());
                    access.add(found);
                    found.refusal().map(RefusalStep::of).ifPresent(refusals::add);
                    if (kind instanceof PolicyKind) {
                      use.requestFor(roleArn, kind.statements(List.of(found)))
                          .ifPresent(requests::add);
                    }
                  });
        });
    return new AccessEntries(access, requests, refusals.stream().findFirst());
  }

  private static IdentitySpec.Access narrowed(IdentitySpec.Access entry, Extent extent) {
    return new IdentitySpec.Access(
        entry.bucket(),
        entry.queue(),
        entry.topic(),
        entry.kafkaCluster(),
        entry.resource(),
        entry.database(),
        Strings.emptyToNull(extent.prefix()),
        extent.level());
  }
}
