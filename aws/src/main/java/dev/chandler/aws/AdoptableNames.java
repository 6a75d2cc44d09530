package dev.chandler.aws;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.NamespaceSelector;
import java.util.List;
import java.util.function.Predicate;

/** The patterns of the names that an Account lets one namespace's Resources adopt. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record AdoptableNames(List<String> adoptableNames) {

  public AdoptableNames {
    adoptableNames = requireNonNullElse(adoptableNames, List.of());
  }

  public static AdoptableNames of(AccountSpec account, Predicate<NamespaceSelector> selected) {
    return new AdoptableNames(
        account.adoptable().stream()
            .filter(it -> it.covers("Resource", it.name(), selected))
            .map(AccountSpec.Adoptable::name)
            .toList());
  }

  public boolean covers(String name) {
    return adoptableNames.stream().anyMatch(it -> AccountSpec.Adoptable.covers(it, name));
  }
}
