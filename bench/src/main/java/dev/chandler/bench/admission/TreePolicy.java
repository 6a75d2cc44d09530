package dev.chandler.bench.admission;

import dev.chandler.sdk.Capability;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.Mutation;
import io.fabric8.kubernetes.api.model.Pod;

/** The benchmark's policy, written against the JSON tree, just as Pepr's uses the parsed object. */
public final class TreePolicy extends CapabilityModule {
  public TreePolicy() {
    super("bench", "1.0.0");
    add(new Scratch());
  }

  private static final class Scratch extends Capability {
    Scratch() {
      super("bench");
      when(Pod.class)
          .isCreatedOrUpdated()
          .mutate(Scratch::addScratch)
          .validate(
              pod ->
                  pod.containers().stream()
                          .anyMatch(it -> it.path("securityContext").path("privileged").asBoolean())
                      ? deny("no privileged containers")
                      : approve());
    }

    private static void addScratch(Mutation<Pod> pod) {
      pod.setLabel("owner", "shop");
      pod.json()
          .withObjectProperty("spec")
          .withArrayProperty("volumes")
          .addObject()
          .put("name", "scratch")
          .putObject("emptyDir");
      for (var container : pod.containers()) {
        container
            .withArrayProperty("volumeMounts")
            .addObject()
            .put("name", "scratch")
            .put("mountPath", "/scratch");
        container
            .withArrayProperty("env")
            .addObject()
            .put("name", "SCRATCH")
            .put("value", "/scratch");
      }
    }
  }
}
