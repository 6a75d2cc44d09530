package dev.chandler.tofu.source;

import dev.chandler.manifests.document.InputError;
import dev.chandler.tofu.hcl.Outline;
import java.util.ArrayList;
import java.util.List;

/**
 * Refuses anything in an OpenTofu module that runs a program, keeps state elsewhere, or needs
 * another plugin.
 */
final class ModuleRestrictions {
  private final AllowedProvider provider;

  private final String file;
  private final List<InputError> errors = new ArrayList<>();

  private ModuleRestrictions(String file, AllowedProvider provider) {
    this.provider = provider;
    this.file = file;
  }

  static List<InputError> of(String file, Outline outline, AllowedProvider provider) {
    var refusals = new ModuleRestrictions(file, provider);
    outline.blocks().forEach(refusals::check);
    return refusals.errors;
  }

  private void check(Outline block) {
    switch (block.type()) {
      case "resource", "data", "ephemeral" -> {
        checkProvider(block);
        checkProvisioners(block);
      }
      case "removed" -> checkProvisioners(block);
      case "check" -> block.blocks().forEach(this::check);
      case "terraform" -> block.blocks().forEach(this::checkSetting);
      case "provider" ->
          refuse(
              block.line(),
              block
                  + (block.label(0).equals(provider.name())
                      ? " is refused: Chandler configures the provider, from the Account"
                      : otherProvider()));
      default -> {}
    }
  }

  private void checkProvider(Outline block) {
    var type = block.label(0);
    if (type.equals("terraform_remote_state")) {
      refuse(
          block.line(),
          block + " is refused: it reads a backend. Pass what it needs in spec.values");
    } else if (!type.startsWith(provider.name() + "_") && !type.equals("terraform_data")) {
      refuse(block.line(), block + otherProvider());
    }
    block
        .attribute("provider")
        .filter(it -> !it.code().matches("\"?" + provider.name() + "\"?"))
        .ifPresent(
            it ->
                refuse(
                    it.line(),
                    "provider = "
                        + it.code().replace(" ", "")
                        + " is refused: there is one provider, with no alias. Set the resource's region"));
  }

  private void checkProvisioners(Outline block) {
    block.blocks().stream()
        .filter(it -> it.type().equals("provisioner"))
        .forEach(it -> refuse(it.line(), it + " is refused: it would run in the operator"));
  }

  private void checkSetting(Outline setting) {
    switch (setting.type()) {
      case "backend", "cloud", "encryption" ->
          refuse(setting.line(), setting + " is refused: Chandler keeps the state");
      case "required_providers" -> setting.attributes().forEach(this::checkRequirement);
      default -> {}
    }
  }

  private void checkRequirement(String name, Outline.Attribute requirement) {
    var source = requirement.stringAt("source").orElse("hashicorp/" + name);
    var versions = requirement.stringAt("version").or(requirement::string).orElse("");
    if (!name.equals(provider.name())
        || !source.matches(
            "(?i)(registry\\.opentofu\\.org/)?("
                + provider.namespace()
                + "/)?"
                + provider.name())) {
      refuse(
          requirement.line(),
          "provider \"" + name + "\" (" + source + ")" + otherProvider() + ", written just so");
    } else if (requirement.code().contains("configuration_aliases")) {
      refuse(
          requirement.line(),
          "configuration_aliases is refused: there is one provider, with no alias");
    } else if (!new VersionConstraint(versions).allows(provider.version())) {
      refuse(
          requirement.line(),
          "provider \""
              + name
              + "\" must be "
              + versions
              + ", and Chandler has "
              + provider.version());
    }
  }

  private String otherProvider() {
    return " is refused: a Recipe has only the provider " + provider;
  }

  private void refuse(int line, String message) {
    errors.add(new InputError(file, line, "", message));
  }
}
