package dev.chandler.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.testkit.ModuleTester;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a capability's author sees, through the test kit. */
class CapabilityTest {
  private static final String POD = pod("name: p");

  /** Declared from outside, since this package may call what is protected. */
  private final Capability it = new Capability("it") {};

  private final CapabilityModule module = CapabilityModule.of("m", it);

  record Part(String name, int size) {}

  record WidgetSpec(List<Part> parts) {}

  @Group("example.com")
  @Version("v1")
  static final class Widget extends CustomResource<WidgetSpec, Void> implements Namespaced {}

  @Test
  void mutationsShareOneCopyAndValidationsSeeTheResult() {
    it.when(Pod.class)
        .isCreated()
        .withLabel("tier")
        .mutate(pod -> pod.setLabel("owner", "shop").removeLabel("tier"));
    it.when(Pod.class)
        .isCreated()
        .withLabel("owner", "shop")
        .mutate(pod -> pod.setAnnotation("a/b", pod.namespace()).warn("one"))
        .validate(
            pod -> Verdict.approve().withWarning("two " + pod.annotation("a/b").orElseThrow()));

    var outcome = tester().create(pod("name: p, labels: {tier: ''}")).assertAllowed();

    assertThat(outcome.patch())
        .containsExactlyInAnyOrder(
            Trees.ofYaml("{op: remove, path: /metadata/labels/tier}"),
            Trees.ofYaml("{op: add, path: /metadata/labels/owner, value: shop}"),
            Trees.ofYaml("{op: add, path: /metadata/annotations, value: {a/b: default}}"));
    assertThat(outcome.warnings()).containsExactly("one", "two default");
  }

  @Test
  void everyValidationRunsAndTheFirstDenialGivesTheCode() {
    it.when(Pod.class).isCreated().validate(_ -> Verdict.deny(403, "one"));
    it.when(Pod.class).isCreated().validate(_ -> Verdict.approve());
    it.when(Pod.class).isCreated().validate(_ -> Verdict.deny("two").withWarning("hm"));

    assertThat(tester().create(POD).verdict())
        .isEqualTo(new Verdict(403, "one; two", List.of("hm")));
  }

  @Test
  void eachBindingSaysWhyItDidNotMatch() {
    Consumer<Mutation<Pod>> none = _ -> {};
    it.when(ConfigMap.class).isCreated().mutate(_ -> {});
    it.when(Pod.class).isDeleted().mutate(none);
    it.when(Pod.class).isCreated().inNamespace("a", "b").mutate(none);
    it.when(Pod.class).isCreated().withNameMatching("^web-").alias("webs").mutate(none);
    it.when(Pod.class).isCreated().withAnnotation("k", "v").mutate(none);
    it.when(Pod.class).isCreated().withDeletionTimestamp().mutate(none);
    it.when(Pod.class).isCreated().inNamespaceMatching("faul").withName("p").mutate(none);

    assertThat(tester().create(pod("name: p, annotations: {k: hunter2}")).explanation())
        .isEqualTo(
            """
            skipped   it: mutate ConfigMap: it is not a v1 ConfigMap
            skipped   it: mutate Pod: the event is CREATE, not one of [DELETE]
            skipped   it: mutate Pod #2: its namespace is "default", not a or b
            skipped   it: mutate webs: its name is "p", not a match of ^web-
            skipped   it: mutate Pod #3: its annotation k is not "v"
            skipped   it: mutate Pod #4: it has no deletion timestamp
            unchanged it: mutate Pod #5""");
  }

  @ParameterizedTest
  @CsvSource({"REJECT, false, 0, 0", "AUDIT, true, 1, 1", "IGNORE, true, 1, 0"})
  void aMutationThatThrowsLeavesNoPartialEdit(
      OnError onError, boolean allowed, int warnings, int audited) {
    var decisions = new ArrayList<Decision>();
    module.onError(onError);
    module.afterEach((_, decision) -> decisions.add(decision));
    it.when(Pod.class).isCreated().mutate(pod -> pod.setLabel("first", ""));
    it.when(Pod.class)
        .isCreated()
        .mutate(
            pod -> {
              pod.setLabel("partial", "");
              throw new StackOverflowError("hunter2");
            });
    it.when(Pod.class).isCreated().mutate(pod -> pod.setLabel("last", ""));

    var outcome = tester().create(POD);

    assertThat(outcome.isAllowed()).isEqualTo(allowed);
    assertThat(outcome.as(Pod.class).getMetadata().getLabels().keySet())
        .isEqualTo(allowed ? Set.of("first", "last") : Set.of());
    assertThat(outcome.warnings()).hasSize(warnings);
    assertThat(decisions.getFirst().audit()).hasSize(audited);
    assertThat(outcome.verdict().toString())
        .contains("mutate Pod #2 failed")
        .doesNotContain("hunter2");
    assertThatThrownBy(outcome::assertAllowed)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("hunter2");
  }

  @Test
  void aValidationThatThrowsAndARefusalDenyWhateverOnErrorSays() {
    module.onError(OnError.IGNORE);
    it.when(Pod.class).isCreated().withName("null").validate(_ -> null);
    it.when(Pod.class)
        .isCreated()
        .withName("p")
        .mutate(
            _ -> {
              throw new Refusal("no");
            });

    assertThat(tester().create(pod("name: 'null'")).verdict().code()).isEqualTo(500);
    tester().create(POD).assertDenied("no");
  }

  @Test
  void aNamespaceMayHaveItsOwnOnError() {
    module.onError(OnError.IGNORE, "lenient");
    it.when(Pod.class).isCreated().mutate(pod -> pod.secretData("only a Secret has that"));

    assertThat(tester().inNamespace("lenient").create(POD).isAllowed()).isTrue();
    assertThat(tester().create(POD).isAllowed()).isFalse();
  }

  @Test
  void aTypedEditKeepsWhatTheModelDoesNotKnowEvenInItemsThatMove() {
    it.when(Widget.class)
        .isCreated()
        .mutate(
            widget ->
                widget.edit(
                    typed -> {
                      var parts = new ArrayList<>(typed.getSpec().parts());
                      parts.replaceAll(part -> new Part(part.name(), 9));
                      parts.sort(Comparator.comparing(Part::name));
                      typed.setSpec(new WidgetSpec(parts));
                    }));
    var sent =
        "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {big: 9223372036854775807, parts: [{name: b, size: 1, own: B}, {name: a, size: 1, own: A}]}}";

    assertThat(tester().create(sent).assertAllowed().object().get("spec"))
        .isEqualTo(
            Trees.ofYaml(
                "{big: 9223372036854775807, parts: [{name: a, size: 9, own: A}, {name: b, size: 9, own: B}]}"));
  }

  @Test
  void aTypedEditOfAPodPatchesOnlyWhatItChanges() {
    it.when(Pod.class)
        .isCreated()
        .mutate(
            pod -> pod.edit(typed -> typed.getSpec().getContainers().getFirst().setImage("new")));

    var outcome =
        tester()
            .create(
                "{apiVersion: v1, kind: Pod, metadata: {creationTimestamp: null}, spec: {volumes: [], containers: [{name: a, image: old, env: [], resources: {limits: {cpu: 1}}, invented: 1}]}}");

    assertThat(outcome.patch())
        .containsExactly(Trees.ofYaml("{op: replace, path: /spec/containers/0/image, value: new}"));
  }

  @Test
  void aCustomResourceNeedsNoClassAndMergesDeeply() {
    it.when(ResourceType.clusterScoped("example.com/v1", "Mouse", "mice"))
        .isCreated()
        .mutate(
            mouse ->
                mouse
                    .merge(Map.of("spec", Map.of("a", Map.of("new", 1), "list", List.of(3))))
                    .merge(Trees.ofYaml("{spec: {gone: null}}")));

    assertThat(
            tester()
                .create(
                    "{apiVersion: example.com/v1, kind: Mouse, spec: {a: {old: 1}, list: [1, 2], gone: 1}}")
                .assertAllowed()
                .object()
                .get("spec"))
        .isEqualTo(Trees.ofYaml("{a: {old: 1, new: 1}, list: [3]}"));
  }

  @Test
  void aSecretsDataIsBytes() {
    it.when(Secret.class)
        .isCreated()
        .mutate(
            secret ->
                secret.setSecretData(
                    "size",
                    (secret.secretData("binary").orElseThrow()[0]
                            + " "
                            + new String(secret.secretData("text").orElseThrow(), UTF_8))
                        .getBytes(UTF_8)));

    var stored =
        tester()
            .create("{apiVersion: v1, kind: Secret, data: {binary: /w==}, stringData: {text: é}}")
            .assertAllowed()
            .as(Secret.class);

    assertThat(stored.getData())
        .isEqualTo(Map.of("binary", "/w==", "text", "w6k=", "size", "LTEgw6k="));
  }

  @Test
  void anAnnotationAndAValueAreRemovedIfTheyAreThere() {
    it.when(Secret.class)
        .isCreated()
        .mutate(
            secret -> {
              if (secret.hasAnnotation("a")) {
                secret.setLabel("had", "true");
              }
              secret.removeAnnotation("a").removeSecretData("a");
            });

    var full =
        tester()
            .create(
                "{apiVersion: v1, kind: Secret, metadata: {annotations: {a: '', b: x}}, data: {a: YQ==, b: Yg==}}")
            .assertAllowed()
            .as(Secret.class);
    var bare =
        tester()
            .create("{apiVersion: v1, kind: Secret, metadata: {name: s}}")
            .assertAllowed()
            .as(Secret.class);

    assertThat(full.getMetadata().getLabels()).containsEntry("had", "true");
    assertThat(full.getMetadata().getAnnotations()).isEqualTo(Map.of("b", "x"));
    assertThat(full.getData()).isEqualTo(Map.of("b", "Yg=="));
    assertThat(bare.getMetadata().getLabels()).isEmpty();
    assertThat(bare.getData()).isEmpty();
  }

  @Test
  void aScheduleKeepsItsStartAndItsCount() {
    var first = Instant.parse("2030-01-01T00:00:00Z");
    Runnable work = () -> {};

    it.every("s", Duration.ofHours(1)).startingAt(first).times(2).run(work);

    assertThat(it.schedules())
        .containsExactly(new Schedule("s", Duration.ofHours(1), Optional.of(first), 2, work));
  }

  @Test
  void aDeleteSeesTheOldObjectAndIsNeverPatched() {
    it.when(Pod.class)
        .isDeleted()
        .withLabel("keep")
        .mutate(pod -> pod.setLabel("x", "y"))
        .validate(
            pod ->
                pod.request().groups().contains("admins")
                    ? Verdict.approve()
                    : Verdict.deny(pod.request().user() + " may not"));
    var kept = pod("name: p, labels: {keep: ''}");

    tester().as("ann").delete(kept).assertDenied("ann may not");
    assertThat(tester().as("bob", "admins").delete(kept).assertAllowed().patch()).isEmpty();
  }

  @Test
  void aDryRunReadsItsOwnWritesAndStoresNone() {
    it.when(Pod.class)
        .isCreated()
        .validate(
            pod -> {
              it.store().update("count", "0", count -> String.valueOf(Integer.parseInt(count) + 1));
              return Verdict.approve()
                  .withWarning(pod.isDryRun() + " " + it.store().get("count").orElseThrow());
            });

    assertThat(
            Stream.of(false, true, false)
                .flatMap(dry -> tester().dryRun(dry).create(POD).warnings().stream()))
        .containsExactly("false 1", "true 2", "false 2");
  }

  @Test
  void aMutationThatChangesItsOwnResultFailsTheKit() {
    it.when(Pod.class)
        .isCreated()
        .mutate(pod -> pod.setLabel("n", pod.label("n").orElse("") + "x"));

    assertThatThrownBy(() -> tester().create(POD).assertAllowed())
        .hasMessageContaining("second call");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Pod       | namespace: shop                        | false
          Pod       | namespace: kube-system                 | true
          Pod       | namespace: chandler-system             | true
          Pod       | namespace: chandler-module-other       | true
          Pod       | namespace: ignored                     | true
          Pod       | namespace: shop, labels: {skip: 'yes'} | true
          Pod       | namespace: shop, labels: {skip: 'no'}  | false
          Namespace | name: ignored                          | true
          Namespace | name: chandler-module-other            | false
          """)
  void whatIsIgnoredReachesNoHookAndNoBinding(String kind, String metadata, boolean ignored) {
    module.ignoreNamespaces("ignored");
    module.ignoreLabel("skip", "yes");
    module.beforeEach(
        _ -> {
          throw new Refusal("hook");
        });
    it.when(Pod.class).isCreated().validate(_ -> Verdict.deny("binding"));
    it.when(Namespace.class).isCreated().validate(_ -> Verdict.deny("binding"));

    assertThat(
            tester()
                .create("{apiVersion: v1, kind: %s, metadata: {%s}}".formatted(kind, metadata))
                .isAllowed())
        .isEqualTo(ignored);
  }

  @Test
  void aCapabilitysNamespacesLeaveOutClusterScopedObjectsButNotThoseNamespaces() {
    it.when(Node.class).isCreated().validate(_ -> Verdict.deny("node"));
    it.when(Namespace.class).isCreated().validate(_ -> Verdict.deny("namespace"));
    it.onlyIn("shop");

    tester().create("{apiVersion: v1, kind: Node, metadata: {name: shop}}").assertAllowed();
    tester().create("{apiVersion: v1, kind: Namespace, metadata: {name: other}}").assertAllowed();
    tester()
        .create("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")
        .assertDenied("namespace");
  }

  @Test
  void theKitCallsWatchesFinalizersAndSchedulesAfterTheStart() {
    var calls = new ArrayList<String>();
    module.startAfter(() -> calls.add("prepared"));
    it.onReady(() -> calls.add("ready"));
    it.when(Pod.class)
        .isCreated()
        .watch(pod -> calls.add(pod.phase() + " " + pod.name()))
        .finalize(pod -> pod.hasLabel("done"));
    it.when(Pod.class)
        .isDeleted()
        .reconcile(pod -> calls.add("gone " + pod.read().getMetadata().getName()));
    it.every("report", Duration.ofHours(1)).run(() -> calls.add("report"));
    var tester = tester();

    Stream.of(Phase.values()).forEach(phase -> tester.observe(phase, POD));
    tester.runSchedule("report");

    assertThat(calls).containsExactly("prepared", "ready", "ADDED p", "gone p", "report");
    assertThat(tester.create(POD).assertAllowed().as(Pod.class).getFinalizers())
        .containsExactly("m.chandler.dev/it");
    assertThat(List.of(tester.mayGo(POD), tester.mayGo(pod("labels: {done: ''}"))))
        .containsExactly(false, true);
  }

  @Test
  void whatIsBeingFinalizedIsReconciledOnlyByARuleThatAsksForIt() {
    it.when(Pod.class).isUpdated().alias("all").reconcile(_ -> {});
    it.when(Pod.class).isUpdated().withDeletionTimestamp().alias("going").reconcile(_ -> {});
    it.when(Pod.class).isCreated().withLabel("held").finalize(_ -> true);
    var going = "deletionTimestamp: '2026-01-01T00:00:00Z'";

    assertThat(tester().observe(Phase.MODIFIED, pod(going + ", labels: {held: ''}")))
        .containsExactly("it: reconcile going");
    assertThat(tester().observe(Phase.MODIFIED, pod(going))).hasSize(2);
  }

  @Test
  void theModuleAloneCanTakeItsFinalizerOffWhatBreaksItsPolicy() {
    it.when(Pod.class).isCreatedOrUpdated().validate(_ -> Verdict.deny("no")).finalize(_ -> true);
    var held = pod("name: p, finalizers: [m.chandler.dev/it]");
    var itself = tester().as("system:serviceaccount:chandler-module-m:m");

    itself.update(held, POD).assertAllowed();
    itself.update(POD, held).assertAllowed();
    itself.update(held, held).assertDenied("no");
    tester().update(held, POD).assertDenied("no");
  }

  @Test
  void aMutationThatOverrunsFailsTheKitThoughTheRequestIsAdmitted() {
    var released = new CompletableFuture<Boolean>();
    module.onError(OnError.IGNORE);
    module.webhookTimeout(Duration.ofSeconds(1));
    it.when(Pod.class).isCreated().mutate(_ -> released.join());

    var outcome = tester().create(POD);
    released.complete(true);

    assertThat(outcome.isAllowed()).isTrue();
    assertThatThrownBy(outcome::assertAllowed).hasMessageContaining("ran out of time");
  }

  @Test
  void eachStepOffersOnlyWhatMayFollowIt() {
    assertThat(List.of(When.class, AfterMutate.class, AfterValidate.class, AfterWatch.class))
        .map(CapabilityTest::steps)
        .containsExactly(
            "isCreated isCreatedOrUpdated isDebugged isDeleted isUpdated",
            "finalize reconcile validate watch",
            "finalize reconcile watch",
            "finalize");
  }

  @Test
  void whatCouldNeverWorkIsRefusedWhereItIsDeclared() {
    it.when(Pod.class).isCreated().finalize(_ -> true);

    assertThat(
            Map.<String, Runnable>of(
                "no wildcard", () -> it.needs("", "*", "get"),
                "is in no namespace", () -> it.when(Node.class).isCreated().inNamespace("a"),
                "(?=", () -> it.when(Pod.class).isCreated().withNameMatching("(?=a)"),
                "finalizes Pod twice", () -> it.when(Pod.class).isUpdated().finalize(_ -> true),
                "leave out",
                    () ->
                        it.when(Node.class).isUpdated().withDeletionTimestamp().finalize(_ -> true),
                "from 1 to 30", () -> module.webhookTimeout(Duration.ofSeconds(31)),
                "two capabilities", () -> module.add(it)))
        .allSatisfy((text, declare) -> assertThatThrownBy(declare::run).hasMessageContaining(text));
  }

  private static String steps(Class<?> type) {
    return Stream.of(type.getMethods())
        .filter(method -> method.getDeclaringClass() != Object.class)
        .map(method -> method.getName())
        .distinct()
        .sorted()
        .collect(Collectors.joining(" "));
  }

  private ModuleTester tester() {
    return ModuleTester.of(module);
  }

  private static String pod(String metadata) {
    return "{apiVersion: v1, kind: Pod, metadata: {" + metadata + "}}";
  }
}
