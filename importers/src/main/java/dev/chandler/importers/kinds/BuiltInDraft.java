package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.ResourceSpec;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The draft of a Resource of a built-in Recipe. An adopted resource keeps every setting for which
 * the spec has no input, so an input is stated only where it says exactly what the resource has.
 */
record BuiltInDraft(Draft draft, Drafts drafts) {

  static final String KIND = "Resource";

  /** Drafts the Resource, or says why its name keeps the resource from being adopted. */
  static Optional<BuiltInDraft> adopt(Drafts drafts, String recipe, Instance main, String name) {
    if (!name.matches(ResourceSpec.NAME)) {
      drafts.leave(
          main,
          name.isEmpty()
              ? "has no name in the state. Refresh the state first"
              : "has a name that no Resource can have: only letters, digits and ._-/+=# are allowed");
      return Optional.empty();
    }
    var draft = drafts.adopt(KIND, main, name);
    draft.set("recipe", recipe);
    return Optional.of(new BuiltInDraft(draft, drafts));
  }

  Instance main() {
    return draft.main();
  }

  /** States an input, unless its value is not known or is the Recipe's default. */
  void input(String name, JsonNode value, Object usual) {
    if (!value.asText("").equals(usual.toString())) {
      input(name, value);
    }
  }

  void input(String name, Object value) {
    draft.set("inputs." + name, value);
  }

  /** Whether a flag is known to be off. */
  static boolean isOff(JsonNode flag) {
    return flag.isBoolean() && !flag.asBoolean();
  }

  /** Notes a weakness that the input {@code tighten} removes. */
  void tightenIf(boolean isWeak, String weakness) {
    weakIf(isWeak, weakness + ". To change that, set inputs.tighten: true");
  }

  void weakIf(boolean isWeak, String message) {
    if (isWeak) {
      draft.remark(Remark.Kind.TIGHTEN, message);
    }
  }

  /** Notes a setting that no input states. */
  void keptIf(boolean has, String what) {
    if (has) {
      draft.remark(Remark.Kind.OMISSION, "keeps " + what + ", which no input can describe");
    }
  }

  /** The resources of a type whose attribute names the main resource. */
  List<Instance> satellites(String type, String attribute) {
    return Stream.of(main().arn(), main().text("id"), draft.spec().path("name").asText())
        .distinct()
        .flatMap(it -> drafts.estate().where(type, attribute, it).stream())
        .filter(it -> it.text(attribute).startsWith("arn:") || isBeside(it))
        .toList();
  }

  /** A name, unlike an ARN, may be that of a resource in another account or region. */
  private boolean isBeside(Instance other) {
    return other.source().equals(main().source())
        && other.provider().equals(main().provider())
        && (other.region().isEmpty() || other.region().equals(main().region()));
  }

  /**
   * Takes satellites that the Recipe does not manage. The old configuration could otherwise destroy
   * them along with their blocks, which refer to the main resource.
   */
  void takeAsTheyAre(String type, String attribute) {
    satellites(type, attribute).forEach(this::takeAsItIs);
  }

  void takeAsItIs(Instance satellite) {
    draft.take(satellite);
    draft.remark(
        Remark.Kind.OMISSION,
        satellite,
        "stays in AWS as it is. Recipe "
            + draft.spec().path("recipe").asText()
            + " does not manage it");
  }

  /** Saves a password that would otherwise be lost with the old state. No Recipe changes it. */
  void keepPassword(String password) {
    if (!password.isEmpty()) {
      draft.remark(
          Remark.Kind.TASK,
          "its administrator's password stays as it is, and is in Secret "
              + draft.keepSecret("password", password)
              + ". Chandler does not use it, so keep it where you keep passwords");
    }
  }

  /** Names the Resource that adopts the key with this ARN, if there is one. */
  static void linkKey(Draft draft, Drafts drafts, String keyArn) {
    drafts
        .withArn(KIND, keyArn)
        .filter(it -> it.spec().path("recipe").asText().equals(KeyTranslator.RECIPE))
        .filter(it -> it.account().equals(draft.account()))
        .ifPresent(it -> draft.set("inputsFrom.kms_key", "resource/" + it.name()));
  }

  /** Notes that the Recipe is given the Account's network, although it changes none of its own. */
  void needNetwork() {
    var region = main().region().orElse("");
    var hasNone =
        drafts
            .target()
            .specOf(draft.account())
            .filter(it -> !it.networks().containsKey(region))
            .filter(it -> it.network() == null || !(region.isEmpty() || region.equals(it.region())))
            .isPresent();
    if (hasNone) {
      draft.remark(
          Remark.Kind.TASK,
          "give Account "
              + draft.account()
              + " a network in this region. The Recipe needs one, though the resource stays in its own");
    }
  }
}
