package dev.chandler.aws;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.chandler.core.Address;
import java.time.Duration;
import java.util.List;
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

  private final Aws aws;
  private final Cache<Listing, Supplier<List<String>>> listings =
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
                    arns(account, where).stream()
                        .filter(address::isIn)
                        .flatMap(it -> name.matcher(it).results())
                        .flatMap(it -> endings(it.group()))
                        .map(it -> new Candidate(it, where)))
            .distinct()
            .toList();
  }

  private List<String> arns(CloudAccount account, String region) {
    var connection = account.connection().in(region);
    return listings
        .asMap()
        .computeIfAbsent(
            new Listing(connection, account.namePrefix(), account.region()),
            _ -> Suppliers.memoize(new OwnerSearch(aws, connection)::all))
        .get();
  }

  private static Stream<String> endings(String name) {
    return Stream.iterate(name, it -> it.contains("-"), it -> it.substring(it.indexOf('-') + 1));
  }
}
