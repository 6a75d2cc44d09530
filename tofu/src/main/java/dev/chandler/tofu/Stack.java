package dev.chandler.tofu;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The OpenTofu configuration of one stage of one object.
 *
 * @param resources the main resource comes first: an adoption must find that one, and the others
 *     support it
 * @param precious the addresses of optional resources that hold data, so that the Guard holds a
 *     plan that drops one from the stack
 * @param module if it is set, {@code resources} only say how to look up the resources that this
 *     OpenTofu module creates
 */
public record Stack(
    Provider provider,
    List<Resource> resources,
    Map<String, Expression> outputs,
    Set<String> precious,
    @Nullable ModuleCall module) {
  public Stack(
      Provider provider,
      List<Resource> resources,
      Map<String, Expression> outputs,
      Set<String> precious) {
    this(provider, resources, outputs, precious, null);
  }

  public Stack(Provider provider, List<Resource> resources, Map<String, Expression> outputs) {
    this(provider, resources, outputs, Set.of());
  }

  public Resource main() {
    return resources.getFirst();
  }

  public Stack withMain(Resource other) {
    return new Stack(
        provider,
        Stream.concat(Stream.of(other), resources.stream().skip(1)).toList(),
        outputs,
        precious,
        module);
  }

  public Stack plus(Optional<Resource> other) {
    return new Stack(
        provider,
        Stream.concat(resources.stream(), other.stream()).toList(),
        outputs,
        precious,
        module);
  }

  /**
   * The provider's source address. OpenTofu modules name their provider without a registry, and
   * OpenTofu treats that as a different provider, so a module's stack omits the registry too.
   */
  public String providerSource() {
    return module == null ? provider.source() : ProviderSources.normal(provider.source());
  }

  /** Every provider block, starting with the main one. */
  public List<ProviderUse> providers() {
    return Stream.concat(
            Stream.of(new ProviderUse(provider, "", "")),
            Stream.ofNullable(module).flatMap(it -> it.providers().stream()))
        .toList();
  }

  /** Returns the stack with those of these provider blocks that its module does not have yet. */
  public Stack plusProviders(List<ProviderUse> more) {
    var call = requireNonNull(module);
    var missing =
        more.stream()
            .filter(
                use ->
                    providers().stream()
                        .noneMatch(
                            it ->
                                it.source().equals(use.source())
                                    && it.alias().equals(use.alias())));
    return with(
        call.with(call.arguments(), Stream.concat(call.providers().stream(), missing).toList()));
  }

  /**
   * Returns the stack with each {@link SecretReference} replaced by its value.
   *
   * @throws dev.chandler.core.Failure if a Secret or a key is missing
   */
  public Stack resolved(SecretReference.Source secrets) {
    if (module == null) {
      return this;
    }
    var providers =
        module.providers().stream()
            .map(
                it ->
                    new ProviderUse(
                        it.provider().with(it.provider().settings().resolved(secrets)),
                        it.alias(),
                        it.passedAs()))
            .toList();
    return with(module.with(module.arguments().resolved(secrets), providers));
  }

  /** Returns the stack with these arguments of its module in place of those that it has. */
  public Stack plusArguments(Block other) {
    var call = requireNonNull(module);
    return with(call.with(call.arguments().plus(other), call.providers()));
  }

  /** Returns the stack of a module with nothing that is looked up by its name. */
  public Stack withoutLookups() {
    return new Stack(provider, List.of(), outputs, precious, requireNonNull(module));
  }

  private Stack with(ModuleCall call) {
    return new Stack(provider, resources, outputs, precious, call);
  }

  /** The resource types that the provider's schema must include. */
  public Set<String> types() {
    return module == null
        ? resources.stream().map(Resource::type).collect(toSet())
        : module.types();
  }

  /** Every string in the stack's arguments, including map keys but not passwords. */
  public Stream<String> texts() {
    return Stream.concat(
            resources.stream().map(Resource::arguments),
            Stream.ofNullable(module).map(ModuleCall::arguments))
        .flatMap(Stack::texts);
  }

  private static Stream<String> texts(@Nullable Object value) {
    return switch (value) {
      case String text -> Stream.of(text);
      case Block block -> texts(block.values().values());
      case Data data -> texts(data.value());
      case Map<?, ?> map -> Stream.concat(texts(map.keySet()), texts(map.values()));
      case Collection<?> items -> items.stream().flatMap(Stack::texts);
      case null, default -> Stream.empty();
    };
  }

  /** Returns the stack with a function applied to each resource. */
  public Stack map(UnaryOperator<Resource> change) {
    return new Stack(provider, resources.stream().map(change).toList(), outputs, precious, module);
  }

  public boolean isMain(Resource resource) {
    return main().address().equals(resource.address());
  }

  public Optional<Resource> resource(String address) {
    return resources.stream().filter(each -> each.address().equals(address)).findFirst();
  }
}
