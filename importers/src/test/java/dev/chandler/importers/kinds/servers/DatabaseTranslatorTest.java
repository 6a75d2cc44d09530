package dev.chandler.importers.kinds.servers;

import static dev.chandler.importers.estate.Remark.Kind.STAYS;
import static dev.chandler.importers.estate.Remark.Kind.TASK;
import static dev.chandler.importers.estate.Remark.Kind.TIGHTEN;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class DatabaseTranslatorTest {
  private static final String PASSWORD = "Old0password1";

  @Test
  void anInstanceOfVersion3IsWrittenAsItIsAndWhatIsWeakerIsListed() {
    var imported =
        Imported.of(
            """
            aws_db_instance.a: {
              id: orders, identifier: orders, name: shop, username: owner, password: Old0password1,
              engine: mysql, engine_version: 8.0.35, auto_minor_version_upgrade: true,
              instance_class: db.t3.small, allocated_storage: 50, max_allocated_storage: 0,
              storage_type: gp2, iops: 0, port: 3307, storage_encrypted: false, kms_key_id: '',
              multi_az: false, availability_zone: us-east-1a, backup_retention_period: 0,
              deletion_protection: false, publicly_accessible: true, skip_final_snapshot: true,
              delete_automated_backups: true, ca_cert_identifier: rds-ca-2019, monitoring_interval: 0,
              option_group_name: 'default:mysql-8-0', parameter_group_name: default.mysql8.0,
              performance_insights_enabled: false, performance_insights_retention_period: 0}
            """);

    imported.assertSpec(
        "orders",
        """
        {engine: mysql, engineVersion: '8.0', encrypted: false, databaseName: shop, username: owner,
         instanceClass: db.t3.small, storageGiB: 50, multiAz: false, backupRetentionDays: 0,
         monitoringIntervalSeconds: 0, deletionProtection: false, overrides: {port: 3307},
         passwordSecret: orders-database-imported}
        """);
    assertThat(imported.object("orders").secret()).isEqualTo(Map.of("password", PASSWORD));
    assertThat(imported.remarks(TIGHTEN))
        .contains(
            "public address",
            "spec.deletionProtection",
            "not encrypted",
            "spec.multiAz",
            "spec.backupRetentionDays",
            "require_secure_transport");
    assertThat(imported.translation().remarks().toString()).doesNotContain(PASSWORD);
  }

  @Test
  void aMinorVersionIsPinnedOnlyWhereAwsDoesNotUpgradeIt() {
    var imported =
        Imported.of(
            """
            aws_db_instance.a: {identifier: a, engine_version: '15.10', auto_minor_version_upgrade: false}
            aws_db_instance.b: {identifier: b, engine_version: '15', auto_minor_version_upgrade: false}
            aws_db_instance.c: {identifier: c, engine_version: '15.10'}
            """);

    imported.assertSpec("a", "{engineVersion: '15.10', passwordSecret: a-database-imported}");
    imported.assertSpec(
        "b",
        "{engineVersion: '15', overrides: {auto_minor_version_upgrade: false}, passwordSecret: b-database-imported}");
    imported.assertSpec("c", "{engineVersion: '15', passwordSecret: c-database-imported}");
    assertThat(imported.remarks(TIGHTEN)).as("what is not known is not called weak").isEmpty();
  }

  @Test
  void aReplicaMovesOnlyWithItsSourcesAndOtherInstancesStayWithTheReason() {
    var imported =
        Imported.of(
            """
            aws_db_instance.far: {identifier: far, arn: 'arn:aws:rds:eu-west-1:111122223333:db:far',
              engine: postgres, replicate_source_db: 'arn:aws:rds:us-east-1:111122223333:db:near'}
            aws_db_instance.near: {identifier: near, arn: 'arn:aws:rds:us-east-1:111122223333:db:near',
              replicate_source_db: main, username: owner, db_name: shop}
            aws_db_instance.main: {identifier: main, arn: 'arn:aws:rds:us-east-1:111122223333:db:main'}
            aws_db_instance.orphan: {identifier: orphan, replicate_source_db: elsewhere}
            aws_db_instance.maria: {identifier: maria, engine: mariadb}
            aws_db_instance.managed: {identifier: managed, master_user_secret: [{secret_status: active}]}
            aws_db_instance.copy: {identifier: copy, replicate_source_db: managed}
            aws_db_instance.loop: {identifier: loop, replicate_source_db: loop}
            """);

    imported.assertSpec("far", "{replicaOf: near}");
    imported.assertSpec("near", "{replicaOf: main}");
    assertThat(imported.remarks(STAYS))
        .contains(
            "orphan is a replica of elsewhere, which this import does not have",
            "maria runs mariadb",
            "managed has a password that RDS rotates",
            "copy is a replica of aws_db_instance.managed, which stays",
            "loop is a replica of itself");
  }

  @Test
  void aPasswordThatTheStateLacksIsTakenFromItsOnlyGeneratorOrAskedFor() {
    var imported =
        Imported.of(
            """
            random_password.one: {result: Generated0one}
            random_password.two: {result: Generated0two}
            aws_db_instance.a: {identifier: a, password_wo_version: 1, needs: [random_password.one]}
            aws_db_instance.b: {identifier: b, password_wo_version: 1, needs: [random_password.one, random_password.two]}
            aws_db_instance.c: {identifier: c, needs: [random_password.two]}
            aws_db_instance.d: {identifier: d, password: Old0password1, needs: [random_password.two]}
            aws_db_instance.e: {identifier: e, engine: mysql, password: %s}
            """
                .formatted("f".repeat(64)));

    assertThat(imported.object("a").secret()).containsEntry("password", "Generated0one");
    assertThat(imported.object("d").secret()).containsEntry("password", PASSWORD);
    assertThat(imported.remarks(TASK))
        .contains(
            "a-database-imported is that of random_password.one",
            "Create Secret b-database-imported",
            "Create Secret c-database-imported",
            "d-database-imported differs from that of random_password.two",
            "Create Secret e-database-imported")
        .doesNotContain("Generated0");
  }

  @Test
  void aSatelliteIsReleasedOnlyIfNothingThatStaysUsesIt() {
    var imported =
        Imported.of(
            """
            aws_db_instance.a: {identifier: a, db_subnet_group_name: all, parameter_group_name: tuned,
              option_group_name: audit, vpc_security_group_ids: [sg-own, sg-shared],
              monitoring_role_arn: 'arn:aws:iam::111122223333:role/watch'}
            aws_elasticache_replication_group.b: {replication_group_id: b, security_group_ids: [sg-own]}
            aws_db_instance.maria: {identifier: maria, engine: mariadb, db_subnet_group_name: all}
            aws_elasticache_cluster.other: {engine: memcached, parameter_group_name: tuned}
            aws_instance.web: {vpc_security_group_ids: [sg-shared]}
            aws_db_subnet_group.all: {name: all}
            aws_db_parameter_group.tuned: {name: tuned}
            aws_db_option_group.audit: {name: audit}
            aws_security_group.own: {id: sg-own}
            aws_vpc_security_group_ingress_rule.own: {security_group_id: sg-own, referenced_security_group_id: sg-shared}
            aws_security_group.shared: {id: sg-shared}
            aws_security_group_rule.shared: {security_group_id: sg-shared}
            aws_iam_role.watch: {id: watch, name: watch, arn: 'arn:aws:iam::111122223333:role/watch'}
            aws_iam_role_policy_attachment.watch: {role: watch}
            """);

    assertThat(imported.released())
        .containsExactlyInAnyOrder(
            "aws_db_instance.a",
            "aws_elasticache_replication_group.b",
            "aws_db_parameter_group.tuned",
            "aws_db_option_group.audit",
            "aws_security_group.own",
            "aws_vpc_security_group_ingress_rule.own",
            "aws_iam_role.watch",
            "aws_iam_role_policy_attachment.watch");
    assertThat(imported.object("a").spec().path("parameterGroup").asText()).isEqualTo("tuned");
    assertThat(imported.remarks(STAYS))
        .contains(
            "aws_db_subnet_group.all is also used by aws_db_instance.maria",
            "aws_security_group.shared is also used by aws_instance.web",
            "aws_security_group_rule.shared is part of aws_security_group.shared");
  }

  @Test
  void chandlersOwnGroupBecomesParametersAgain() {
    var imported =
        Imported.of(
            """
            aws_db_instance.this: {identifier: a, engine: mysql, engine_version: '8.4', storage_type: gp3,
              allocated_storage: 400, iops: 12000, storage_throughput: 500, parameter_group_name: a-mysql8-4,
              skip_final_snapshot: true, delete_automated_backups: true,
              tags: {chandler.dev/owner: x, chandler.dev/tls: required}}
            aws_db_parameter_group.own: {name: a-mysql8-4, family: mysql8.4, tags: {chandler.dev/owner: x},
              parameter: [{name: require_secure_transport, value: '1', apply_method: immediate},
                {name: long_query_time, value: '2', apply_method: immediate},
                {name: performance_schema, value: '1', apply_method: pending-reboot}]}
            """);

    imported.assertSpec(
        "a",
        """
        {engine: mysql, engineVersion: '8.4', storageGiB: 400, finalSnapshot: false, requireTls: true,
         parameters: {long_query_time: '2'}, rebootParameters: {performance_schema: '1'},
         passwordSecret: a-database-imported}
        """);
    assertThat(imported.remarks(TIGHTEN)).isEmpty();
    assertThat(imported.remarks(STAYS)).isEmpty();
  }
}
