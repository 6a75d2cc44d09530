package dev.chandler.sandbox.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.Map;

/** One of moto's services that speak the query protocol, in one account and region. */
public record MotoQuery(Moto moto, String service, String version, String account, String region) {
  public static MotoQuery iam(Moto moto, String account) {
    return new MotoQuery(moto, "iam", "2010-05-08", account, "us-east-1");
  }

  public static MotoQuery ec2(Moto moto, String account, String region) {
    return new MotoQuery(moto, "ec2", "2016-11-15", account, region);
  }

  /** Makes a call that is not recorded in the journal. */
  public Reply read(String action, Map<String, String> parameters) throws IOException {
    return moto.read(account, request(action, parameters));
  }

  public Request request(String action, Map<String, String> parameters) {
    var form =
        parameters.entrySet().stream()
            .map(it -> "&" + it.getKey() + "=" + URLEncoder.encode(it.getValue(), UTF_8))
            .collect(joining("", "Version=" + version + "&Action=" + action, ""));
    return Moto.request(service, region, "POST", "/", form);
  }
}
