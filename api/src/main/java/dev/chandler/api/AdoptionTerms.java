package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a Recipe differs for a Resource that adopts what something else has made. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record AdoptionTerms(
    @Size(max = 50)
        @JsonPropertyDescription("The arguments that keep the values which the resource has.")
        List<Keep> keeps,
    @Size(max = 50)
        @JsonPropertyDescription(
            "The resource blocks of the top module that are left out, such as a security group that an existing resource has no need of.")
        List<String> omits,
    @JsonPropertyDescription(
            "Values for the variables that mean nothing to an adopted resource. Its team cannot set these.")
        @Nullable ObjectNode values,
    @Size(max = 20) @JsonPropertyDescription("What to import. Default: the Recipe's imports.")
        List<RecipeSpec.Import> imports,
    @Size(max = 20)
        @JsonPropertyDescription(
            "The settings to import with it, which the module makes only for some inputs.")
        List<Setting> settings) {

  public static final AdoptionTerms NONE =
      new AdoptionTerms(List.of(), List.of(), null, List.of(), List.of());

  public AdoptionTerms {
    keeps = requireNonNullElse(keeps, List.of());
    omits = requireNonNullElse(omits, List.of());
    imports = requireNonNullElse(imports, List.of());
    settings = requireNonNullElse(settings, List.of());
  }

  /** Arguments of one resource block that OpenTofu is to ignore. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Keep(
      @Required
          @JsonPropertyDescription(
              "A resource block of the top module, such as aws_dynamodb_table.this.")
          String resource,
      @Required
          @Size(min = 1, max = 100)
          @JsonPropertyDescription("Its arguments, as ignore_changes takes them.")
          List<String> arguments,
      @Size(max = 10)
          @JsonPropertyDescription(
              "Inputs. If the Resource sets one of them, the module decides these arguments after all.")
          List<String> unless) {
    public Keep {
      unless = requireNonNullElse(unless, List.of());
    }
  }

  /** A resource that is only a setting of an adopted one, such as a repository's expiry rules. */
  public record Setting(
      @Required @JsonPropertyDescription("The input with which the module makes it.") String input,
      @Required @JsonPropertyDescription("How to import it, if it exists.")
          RecipeSpec.Import found) {}
}
