package dev.chandler.aws;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.NamespaceSelector;
import java.util.List;
import java.util.function.Predicate;

/** The patterns of the names that an Account lets one namespace's objects of a kind adopt. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record AdoptableNames(List<String> adoptableNames) {

  public AdoptableNames {
    adoptableNames = requireNonNullElse(adoptableNames, List.of());
  }

  /** Those of a namespace's Resources. */
  public static AdoptableNames of(AccountSpec account, Predicate<NamespaceSelector> selected) {
    return new AdoptableNames(AccountSpec.Adoptable.patterns(account, "Resource", selected));
  }

  public boolean covers(String name) {
    return adoptableNames.stream().anyMatch(it -> AccountSpec.Adoptable.covers(it, name));
  }
}
