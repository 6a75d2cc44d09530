package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Recipe that a team asks for, and the inputs that the team gives it. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ResourceSpec(
    String account,
    @Nullable String region,
    @Pattern(NAME)
        @Size(max = 255)
        @JsonPropertyDescription(
            "The name that the module is given: letters, digits and ._-, and with adopt also /+=#. Only for a Recipe with imports, or with stateSecret. Default: a name that Chandler generates. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps all its resources and its state, and an object with the same name can use them again. Delete destroys it, with its data. Default: Retain, except in an ephemeral namespace.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable Drift drift,
    @Nullable SecretOptions secret,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = Api.MAX_NAME_LENGTH)
        @JsonPropertyDescription(
            "The name of a Recipe that admits this namespace. It is required, and cannot be changed once it is set.")
        String recipe,
    @JsonPropertyDescription(
            "Values for those of the module's variables that the Recipe lists as inputs. They are data, and are never evaluated.")
        @Nullable ObjectNode inputs,
    @Size(max = 20)
        @JsonPropertyDescription(
            "Variables that take their value from another object of this namespace, each as kind/name, such as origin: bucket/assets. The Recipe's inputsFrom says which kinds each takes.")
        Map<String, String> inputsFrom,
    @Size(max = 20)
        @JsonPropertyDescription(
            "Variables that take their value from a Secret of this namespace, such as password: {name: login, key: password}. The Recipe's secretInputs must list them.")
        Map<String, SecretKeyRef> secretInputs,
    @Size(max = 50)
        @JsonPropertyDescription(
            "The inputs that are set to null, in place of their defaults. A null in inputs counts as not set, since kubectl apply may drop it.")
        List<String> nulls,
    @JsonPropertyDescription(
            "With adopt: the Secret of this namespace that has the state of the module's existing instance, as import terraform writes it. It is read only until the adoption has been applied.")
        @Nullable SecretKeyRef stateSecret,
    @JsonPropertyDescription(
            "Lets deletionPolicy Delete destroy resources that hold data, even if they leave no snapshot. It may be set after the deletion has begun. Default: false.")
        @Nullable Boolean forceDestroy)
    implements ReportableSpec {

  /** The names that can be adopted. Those that can be chosen for something new are fewer. */
  public static final String NAME = "^[A-Za-z0-9/_][A-Za-z0-9._/+=#-]*$";

  public ResourceSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Retain);
    recipe = requireNonNullElse(recipe, "");
    inputsFrom = requireNonNullElse(inputsFrom, Map.of());
    secretInputs = requireNonNullElse(secretInputs, Map.of());
    nulls = requireNonNullElse(nulls, List.of());
  }

  /**
   * Always null. An OpenTofu module has no main resource to override, so only its variables can be
   * set.
   */
  @Override
  public @Nullable ObjectNode overrides() {
    return null;
  }
}
