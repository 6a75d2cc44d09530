package dev.chandler.e2e.account;

import com.google.common.collect.Lists;
import dev.chandler.api.Network;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.sandbox.Sandbox;
import dev.chandler.sandbox.cloud.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.stream.Stream;

/** What {@code chandler account bootstrap} prints, in the hands of an administrator. */
public record Bootstrap(Rig rig, Path folder) {
  public static Bootstrap print(Rig rig, String... flags) throws IOException {
    var network =
        Json.read(
            rig.gateway().control("ec2", "network", Keys.DEFAULT_ACCOUNT, Sandbox.REGION),
            Network.class);
    var usual =
        Stream.of(
            "account",
            "bootstrap",
            "--account-id=" + Keys.DEFAULT_ACCOUNT,
            "--region=" + Sandbox.REGION,
            "--endpoint=" + rig.gateway().address(),
            "--cluster=" + Sandbox.CLUSTER + "=" + rig.sandbox.oidcIssuer(),
            "--admin=arn:aws:iam::" + Keys.DEFAULT_ACCOUNT + ":user/" + Keys.ADMIN,
            "--admit=shop",
            "--tag=owner=platform",
            "--databricks",
            "--vpc=" + network.vpcId(),
            "--subnet=" + String.join(",", network.subnetIds()),
            "--client-security-group=" + String.join(",", network.clientSecurityGroupIds()));
    var text = rig.chandler(Stream.concat(usual, Stream.of(flags)).toArray(String[]::new)).ok();
    var bootstrap = new Bootstrap(rig, Files.createDirectory(rig.file("bootstrap")));
    Files.writeString(bootstrap.folder.resolve("main.tf"), text);
    bootstrap.tofu("init", "-plugin-dir=" + Rig.TOOLS.resolve("plugins"));
    return bootstrap;
  }

  public String output(String name) {
    return tofu("output", "-raw", name);
  }

  /** The operator's variables keep the provider on loopback; the keys are the administrator's. */
  public String tofu(String... arguments) {
    var environment = new HashMap<>(Rig.io(rig.sandbox::operatorEnvironment));
    environment.putAll(Rig.io(rig.sandbox::environment));
    return Outcome.of(
            environment,
            "",
            Lists.asList(Rig.TOOLS.resolve("bin/tofu").toString(), "-chdir=" + folder, arguments))
        .ok();
  }
}
