package dev.chandler.sandbox.rds.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The parameters that RDS accepts. AWS publishes no list, so this class asks the installed servers
 * for theirs, and adds those of RDS itself and of the other major versions.
 */
public record ParameterCatalog(Path tools) {
  /** Whether a parameter can be modified, whether that needs a reboot, and its valid values. */
  public record Parameter(boolean isModifiable, boolean isStatic, Predicate<String> accepts) {}

  /**
   * Parameters for the server's files, sockets and replication, which users cannot change on RDS.
   */
  private static final Pattern POSTGRES_FIXED =
      Pattern.compile(
          ".*(_command|_file|_directory|_directories|_library|library_path)|(unix_socket|primary|recovery_target).*"
              + "|listen_addresses|port|ssl|ssl_crl_dir|archive_mode|wal_level|hot_standby|fsync|logging_collector|jit_provider");

  private static final Pattern MYSQL_FIXED =
      Pattern.compile(
          ".*(dir|dirs|directory|directories|_file|_filename|_path)|(admin_|mysqlx|plugin|keyring|initialize|ssl_c[aer]).*"
              + "|bind_address|port|socket|user|server_id|ssl_key|log_bin|log_bin_index|log_error|relay_log|relay_log_index"
              + "|secure_file_priv|skip_grant_tables|skip_networking|chroot|daemonize|help");

  private static final Pattern POSTGRES_OTHER_STATIC =
      Pattern.compile(
          "rds\\.logical_replication|pg_stat_statements\\.max|cron\\.\\w+|old_snapshot_threshold|io_method"
              + "|autovacuum_worker_slots|max_active_replication_origins");

  /** Dynamic parameters of other versions, and of extensions, whose names contain a dot. */
  private static final Pattern POSTGRES_OTHER_DYNAMIC =
      Pattern.compile(
          "\\w+\\.[\\w.]+|force_parallel_mode|vacuum_defer_cleanup_age|vacuum_cleanup_index_scale_factor"
              + "|operator_precedence_warning|autovacuum_vacuum_max_threshold|io_workers|log_lock_failures"
              + "|idle_replication_slot_timeout|track_cost_delay_timing|vacuum_truncate|default_toast_compression");

  private static final Pattern MYSQL_STATIC =
      Pattern.compile(
          "performance_schema.*|lower_case_table_names|skip_name_resolve|skip_show_database|back_log|gtid[_-]mode"
              + "|enforce_gtid_consistency|default_authentication_plugin|mysql_native_password|open_files_limit"
              + "|table_open_cache_instances|thread_stack|max_digest_length|ft_m.._word_len|tls_version|ssl_cipher"
              + "|innodb_(log_file_size|log_files_in_group|buffer_pool_instances|buffer_pool_chunk_size|read_io_threads"
              + "|write_io_threads|purge_threads|page_cleaners|autoinc_lock_mode|flush_method|sort_buffer_size"
              + "|rollback_on_timeout|ft_m.._token_size)");

  /** Dynamic parameters that are not mysqld options, or that the installed version has dropped. */
  private static final Pattern MYSQL_OTHER_DYNAMIC =
      Pattern.compile(
          "time_zone|foreign_key_checks|unique_checks|(character_set|collation)_\\w+|(slave|master|rds)[_.]\\w+"
              + "|expire_logs_days|binlog_transaction_dependency_tracking|sql_\\w+");

  private static final Map<List<String>, List<String>> PRINTED = new ConcurrentHashMap<>();

  public Optional<Parameter> find(Engine engine, String name) throws IOException {
    return switch (engine) {
      case POSTGRES -> postgres(name);
      case MYSQL -> mysql(name);
    };
  }

  private Optional<Parameter> postgres(String name) throws IOException {
    var known = ofPostgres(tools).get(name);
    var isStatic = POSTGRES_OTHER_STATIC.matcher(name).matches();
    return known == null && (isStatic || POSTGRES_OTHER_DYNAMIC.matcher(name).matches())
        ? Optional.of(new Parameter(true, isStatic, _ -> true))
        : Optional.ofNullable(known);
  }

  private Optional<Parameter> mysql(String name) throws IOException {
    var isStatic = MYSQL_STATIC.matcher(name).matches();
    var option = name.replace('_', '-') + " ";
    var isKnown =
        isStatic
            || MYSQL_OTHER_DYNAMIC.matcher(name).matches()
            || printedBy(tools, "mysqld", "--no-defaults", "--verbose", "--help").stream()
                .dropWhile(line -> !line.startsWith("-----"))
                .anyMatch(line -> line.startsWith(option));
    return isKnown
        ? Optional.of(new Parameter(!MYSQL_FIXED.matcher(name).matches(), isStatic, _ -> true))
        : Optional.empty();
  }

  /** Returns the parameters that the installed PostgreSQL knows. */
  static Map<String, Parameter> ofPostgres(Path tools) throws IOException {
    var parameters = new HashMap<String, Parameter>();
    for (var line : printedBy(tools, "postgres", "--describe-config")) {
      // The fields are name, context, group, type, default, minimum and maximum.
      var fields = Splitter.on('\t').splitToList(line);
      var name = fields.get(0).toLowerCase(Locale.ROOT);
      Predicate<String> accepts =
          switch (fields.get(3)) {
            case "INTEGER", "REAL" ->
                value -> value.contains("{") || isBetween(value, fields.get(5), fields.get(6));
            case "BOOLEAN" -> value -> value.matches("(?i)[01]|on|off|true|false");
            default -> _ -> true;
          };
      parameters.put(
          name,
          new Parameter(
              !POSTGRES_FIXED.matcher(name).matches(),
              fields.get(1).equals("postmaster"),
              accepts));
    }
    return parameters;
  }

  /** Checks a range. RDS accepts only plain numbers in the parameter's unit, never {@code 64MB}. */
  private static boolean isBetween(String value, String least, String most) {
    var number = Doubles.tryParse(value);
    return number != null
        && number >= Double.parseDouble(least)
        && number <= Double.parseDouble(most);
  }

  private static List<String> printedBy(Path tools, String tool, String... arguments)
      throws IOException {
    var command = Lists.asList(tools.resolve("bin").resolve(tool).toString(), arguments);
    var lines = PRINTED.get(command);
    if (lines == null) {
      try (var out =
          new ProcessBuilder(command).redirectError(Redirect.DISCARD).start().inputReader(UTF_8)) {
        lines = out.lines().toList();
      }
      PRINTED.put(command, lines);
    }
    return lines;
  }
}
