package dev.chandler.sandbox.elasticache;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A parameter of an engine family.
 *
 * @param allowed a range, a list of words, {@code *} for any text, or {@code fixed} if the
 *     parameter cannot be modified
 */
record Parameter(String name, String defaultValue, String allowed) {
  /** The parameters that cannot change once a replication group has been created with them. */
  static final Set<String> SET_AT_CREATION = Set.of("cluster-enabled", "databases");

  private static final Pattern RANGE = Pattern.compile("(-?\\d+)-(\\d*)");

  /**
   * One row for each parameter: its name, default and allowed values. If only some families have
   * the parameter, the first of them follows, and optionally the last.
   */
  private static final String TABLE =
      """
      acl-pubsub-default allchannels resetchannels,allchannels redis6.x
      acllog-max-len 128 1-10000 redis6.x
      active-defrag-cycle-max 75 1-75
      active-defrag-cycle-min 25 1-75
      active-defrag-ignore-bytes 104857600 1048576-
      active-defrag-max-scan-fields 1000 1-1000000
      active-defrag-threshold-lower 10 1-100
      active-defrag-threshold-upper 100 1-100
      active-expire-effort 1 1-10 redis6.x
      activedefrag no yes,no
      activerehashing yes yes,no
      appendfsync everysec fixed
      appendonly no fixed
      client-output-buffer-limit-normal-hard-limit 0 0-
      client-output-buffer-limit-normal-soft-limit 0 0-
      client-output-buffer-limit-normal-soft-seconds 0 0-
      client-output-buffer-limit-pubsub-hard-limit 33554432 0-
      client-output-buffer-limit-pubsub-soft-limit 8388608 0-
      client-output-buffer-limit-pubsub-soft-seconds 60 0-
      client-query-buffer-limit 1073741824 1048576-1073741824
      close-on-replica-write yes yes,no
      cluster-allow-pubsubshard-when-down yes yes,no redis7
      cluster-allow-reads-when-down no yes,no redis6.x
      cluster-enabled no yes,no
      cluster-preferred-endpoint-type ip ip,tls-dynamic redis7
      cluster-require-full-coverage no yes,no
      databases 16 1-1200000
      hash-max-listpack-entries 512 0- redis7
      hash-max-listpack-value 64 0- redis7
      hash-max-ziplist-entries 512 0- redis5.0 redis6.x
      hash-max-ziplist-value 64 0- redis5.0 redis6.x
      hll-sparse-max-bytes 3000 1-16000
      latency-tracking no yes,no redis7
      lazyfree-lazy-eviction no yes,no
      lazyfree-lazy-expire no yes,no
      lazyfree-lazy-server-del no yes,no
      lazyfree-lazy-user-del no yes,no redis6.x
      lfu-decay-time 1 0-
      lfu-log-factor 10 1-
      list-compress-depth 0 0-
      lua-replicate-commands yes yes,no redis5.0 redis6.x
      lua-time-limit 5000 fixed
      maxmemory-policy volatile-lru volatile-lru,allkeys-lru,volatile-lfu,allkeys-lfu,\
      volatile-random,allkeys-random,volatile-ttl,noeviction
      maxmemory-samples 3 1-
      min-replicas-max-lag 10 0-
      min-replicas-to-write 0 0-
      notify-keyspace-events "" *
      proto-max-bulk-len 536870912 1048576-536870912
      rename-commands "" *
      repl-backlog-size 1048576 16384-
      repl-backlog-ttl 3600 0-
      reserved-memory-percent 25 0-100
      set-max-intset-entries 512 0-500000000
      slowlog-log-slower-than 10000 -1-
      slowlog-max-len 128 0-
      stream-node-max-bytes 4096 0-
      stream-node-max-entries 100 0-
      tcp-keepalive 300 0-
      timeout 0 0-
      tracking-table-max-keys 1000000 1-100000000 redis6.x
      zset-max-listpack-entries 128 0- redis7
      zset-max-listpack-value 64 0- redis7
      zset-max-ziplist-entries 128 0- redis5.0 redis6.x
      zset-max-ziplist-value 64 0- redis5.0 redis6.x
      """;

  static List<Parameter> of(String family) {
    int index = Engine.FAMILIES.indexOf(family);
    return TABLE
        .lines()
        .map(Splitter.on(' ')::splitToList)
        .filter(row -> row.size() < 4 || index >= Engine.FAMILIES.indexOf(row.get(3)))
        .filter(row -> row.size() < 5 || index <= Engine.FAMILIES.indexOf(row.get(4)))
        .map(row -> new Parameter(row.get(0), row.get(1).replace("\"", ""), row.get(2)))
        .toList();
  }

  /** Returns the named parameter, or throws if it is unknown or cannot be modified. */
  static Parameter modifiable(String family, String name) {
    var parameter =
        of(family).stream()
            .filter(it -> it.name.equals(name))
            .findFirst()
            .orElseThrow(() -> Refusals.invalid("Could not find parameter with name: " + name));
    if (!parameter.isModifiable()) {
      throw Refusals.invalid("The parameter " + name + " cannot be modified.");
    }
    return parameter;
  }

  boolean isModifiable() {
    return !allowed.equals("fixed");
  }

  boolean isInteger() {
    return RANGE.matcher(allowed).matches();
  }

  boolean admits(String value) {
    var range = RANGE.matcher(allowed);
    if (!range.matches()) {
      return allowed.equals("*") || Splitter.on(',').splitToList(allowed).contains(value);
    }
    var number = Longs.tryParse(value);
    return number != null
        && number >= Long.parseLong(range.group(1))
        && (range.group(2).isEmpty() || number <= Long.parseLong(range.group(2)));
  }
}
