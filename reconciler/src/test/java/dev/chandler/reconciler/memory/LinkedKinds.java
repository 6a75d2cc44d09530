package dev.chandler.reconciler.memory;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.QueueSpec;
import dev.chandler.api.Sharing.Extent;
import dev.chandler.api.TopicSpec;
import dev.chandler.core.Answer;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Outputs;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.RequestStep;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.AnswersRequests;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.manifests.ReferenceResolver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Scripted kinds that make and answer requests. */
final class LinkedKinds {
  private LinkedKinds() {}

  /**
   * Its setting {@code subscribers} lists the permitted users. It keeps less without {@code fifo}.
   */
  record Topics(ScriptedCloud cloud)
      implements ScriptedKinds.InCloud<TopicSpec>, AnswersRequests<TopicSpec> {
    @Override
    public Map<String, String> settings(TopicSpec spec, BlueprintContext context) {
      return Map.of(
          ScriptedCloud.RETENTION,
          spec.fifo() ? "1" : "0",
          "subscribers",
          permitted(context).map(it -> it.user().address().name()).collect(joining(",")));
    }

    private static Stream<ReceivedRequest> permitted(BlueprintContext context) {
      return context.requests().stream().filter(ReceivedRequest::permitted);
    }

    @Override
    public Blueprint blueprint(TopicSpec spec, BlueprintContext context) {
      var usual = ScriptedKinds.InCloud.super.blueprint(spec, context);
      var known =
          permitted(context)
              .map(it -> Answer.GRANTED.to(it.request()))
              .reduce(usual.known().plus(Answer.having(context.requests())), Outputs::plus);
      return new Blueprint(usual.save(), known, usual.stages(), usual.binding());
    }
  }

  /** It asks each of its topics, and pins its key. */
  record Queues(ScriptedCloud cloud)
      implements ScriptedKinds.InCloud<QueueSpec>,
          GrantsAccess<QueueSpec>,
          AnswersRequests<QueueSpec> {
    @Override
    public List<Reference> references(QueueSpec spec) {
      return Streams.concat(Stream.of(ReferenceResolver.accountOf(spec)), topics(spec), key(spec))
          .toList();
    }

    private static Stream<Reference> topics(QueueSpec spec) {
      return spec.subscriptions().stream().map(it -> new Reference("Topic", it.topic()));
    }

    private static Stream<Reference> key(QueueSpec spec) {
      return Stream.ofNullable(spec.kmsKey()).map(it -> new Reference("Resource", it));
    }

    @Override
    public Set<String> accessFields() {
      return Set.of();
    }

    @Override
    public Map<String, String> settings(QueueSpec spec, BlueprintContext context) {
      return Map.of("timeout", spec.visibilityTimeoutSeconds().toString());
    }

    @Override
    public Optional<JsonNode> observe(QueueSpec spec, BlueprintContext context) {
      return Optional.ofNullable(cloud.read(spec.name()))
          .map(it -> it.settings.get("timeout"))
          .map(it -> MemoryCluster.yaml("visibilityTimeoutSeconds: " + it));
    }

    @Override
    public Blueprint blueprint(QueueSpec spec, BlueprintContext context) {
      var usual = ScriptedKinds.InCloud.super.blueprint(spec, context);
      var terms = Map.of("extent", new Extent(IdentitySpec.Level.Read, ""));
      var requests =
          Stream.concat(
              topics(spec)
                  .filter(it -> !context.outputsOf(it).is(Outputs.WITHDRAWN))
                  .map(
                      it ->
                          Request.of(
                              context.address(), it, "deliver", Request.Bond.AWAITED, terms)),
              key(spec)
                  .map(
                      it ->
                          Request.of(
                              context.address(), it, "stay", Request.Bond.PINNED, Map.of())));
      var stages = new ArrayList<>(usual.stages());
      stages.add(Stage.link("sources", RequestStep.of(requests.toList(), context)));
      return new Blueprint(usual.save(), usual.known(), stages, usual.binding());
    }
  }
}
