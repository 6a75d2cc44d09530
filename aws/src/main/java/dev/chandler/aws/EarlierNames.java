package dev.chandler.aws;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import dev.chandler.core.Address;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SortedMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the name that an object with no Ledger had under an earlier prefix or region of its
 * Account. This works because an object's derived name always ends in the same hash.
 */
public final class EarlierNames {
  /** Where a resource may be. */
  public record Candidate(String name, String region) {}

  /**
   * The key of a cached listing. Resources with an earlier prefix were created before the current
   * prefix was set, so one listing serves all objects.
   */
  private record Listing(Connection connection, @Nullable String prefix, String region) {}

  private static final Pattern DERIVED =
      Pattern.compile("[a-z0-9][a-z0-9-]*-[0-9a-f]{12}(?![a-z0-9])");

  /** AWS's own ids end as a derived name does. */
  private static final String UUID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";

  private final Aws aws;
  private final Cache<Listing, Supplier<SortedMap<String, String>>> listings =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();

  public EarlierNames(Aws aws) {
    this.aws = aws;
  }

  /**
   * The possible names, longest first. Each ending of a match is a candidate, since an ARN may have
   * other text in front of the name.
   */
  public List<Candidate> of(Address address, CloudAccount account, @Nullable String region) {
    var name = Pattern.compile("[a-z0-9][a-z0-9-]*-" + address.shortDigest());
    return (region == null ? account.regionsUsed() : List.of(region))
        .stream()
            .flatMap(
                where ->
                    owners(account, where).keySet().stream()
                        .filter(address::isIn)
                        .flatMap(it -> name.matcher(it).results())
                        .flatMap(it -> endings(it.group()))
                        .map(it -> new Candidate(it, where)))
            .distinct()
            .toList();
  }

  /**
   * The possible names of a resource that has moved to this address, and so has a name that was
   * derived from another. Only its owner tag leads to it.
   *
   * @param fresh whether the move may be more recent than the cached listing
   */
  public List<Candidate> ofMoved(
      Address address, CloudAccount account, @Nullable String region, boolean fresh) {
    var candidates = new LinkedHashSet<Candidate>();
    for (var where : region == null ? account.regionsUsed() : List.of(region)) {
      var arns =
          fresh
              ? new OwnerSearch(aws, account.connection().in(where)).of(address)
              : List.copyOf(
                  Maps.filterValues(owners(account, where), address.mark()::equals).keySet());
      arns.stream()
          .flatMap(it -> DERIVED.matcher(it.replaceAll(UUID, "")).results())
          .flatMap(it -> endings(it.group()))
          .forEach(it -> candidates.add(new Candidate(it, where)));
    }
    return List.copyOf(candidates);
  }

  private SortedMap<String, String> owners(CloudAccount account, String region) {
    var connection = account.connection().in(region);
    return listings
        .asMap()
        .computeIfAbsent(
            new Listing(connection, account.namePrefix(), account.region()),
            _ -> Suppliers.memoize(new OwnerSearch(aws, connection)::owners))
        .get();
  }

  private static Stream<String> endings(String name) {
    return Stream.iterate(name, it -> it.contains("-"), it -> it.substring(it.indexOf('-') + 1));
  }
}
