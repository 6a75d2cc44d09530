package dev.chandler.sdk.admission;

import dev.chandler.sdk.Binding;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.ModuleSettings;
import dev.chandler.sdk.Request;
import java.util.List;

/** The mutating or the validating stage of one policy module. */
public record Admission(
    String module, Stage stage, List<Binding> bindings, ModuleSettings settings) {
  /** Both stages of a module, the mutating one first. */
  public static List<Admission> of(CapabilityModule module, ModuleSettings settings) {
    return List.of(Stage.values()).stream()
        .map(stage -> new Admission(module.name(), stage, stage.bindingsOf(module), settings))
        .toList();
  }

  /** Returns the URL path at which this stage is served. */
  public String path() {
    return "/" + stage.word() + "/" + module;
  }

  /** Prepares to decide a request. */
  public Review review(Request request) {
    return new Review(this, request);
  }
}
