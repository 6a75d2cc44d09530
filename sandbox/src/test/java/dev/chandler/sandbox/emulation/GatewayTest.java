package dev.chandler.sandbox.emulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.sandbox.client.Cloud;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;

@NeedsSandbox
class GatewayTest {
  private static final String ADMIN = "arn:aws:iam::123456789012:user/admin";

  @Test
  void stsRefusesWhatAwsRefuses(Team team) {
    var cloud = team.emulator().cloud();
    var open = cloud.createRole(team.prefix() + "open", ADMIN);
    var closed = cloud.createRole(team.prefix() + "closed", open);
    cloud.iam().updateRole(it -> it.roleName(team.prefix() + "closed").maxSessionDuration(7200));

    assertThat(Cloud.refusal(() -> cloud.assume(open + "-unknown", 900))).isEqualTo("AccessDenied");
    assertThat(Cloud.refusal(() -> cloud.assume(closed, 900))).isEqualTo("AccessDenied");
    assertThat(Cloud.refusal(() -> cloud.assume(open, 3601))).isEqualTo("ValidationError");
    assertThat(Cloud.refusal(() -> cloud.assume(open, 899))).isEqualTo("ValidationError");
    assertThat(Cloud.refusal(() -> cloud.assume(open, 900).assume(closed, 7200)))
        .as("chaining")
        .isEqualTo("ValidationError");
    assertThat(cloud.assume(open, 3600).assume(closed, 3600).sts().getCallerIdentity().arn())
        .endsWith("closed/test");
  }

  @Test
  void refusesKeysThatAreUnknownOrWrong(Team team) {
    var cloud = team.emulator().cloud();

    assertThat(
            Cloud.refusal(
                () ->
                    new Cloud(cloud.endpoint(), AwsBasicCredentials.create("test", "test"))
                        .sts()
                        .getCallerIdentity()))
        .isEqualTo("InvalidClientTokenId");
    assertThat(
            Cloud.refusal(
                () ->
                    new Cloud(
                            cloud.endpoint(),
                            AwsBasicCredentials.create(cloud.keys().accessKeyId(), "wrong"))
                        .s3()
                        .listBuckets()))
        .isEqualTo("SignatureDoesNotMatch");
  }

  @Test
  void asAProxyItPassesNothingOn(Team team) throws IOException {
    var gateway = team.emulator().gateway().address();
    try (var elsewhere = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var host = "127.0.0.1:" + elsewhere.getLocalPort();
      for (var request :
          List.of(
              "GET http://" + host + "/a",
              "CONNECT " + host,
              "CONNECT localhost:" + elsewhere.getLocalPort())) {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), gateway.getPort())) {
          socket
              .getOutputStream()
              .write(
                  (request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                      .getBytes(UTF_8));
          assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
              .doesNotStartWith("HTTP/1.1 2");
        }
      }
      elsewhere.setSoTimeout(1);
      assertThatThrownBy(elsewhere::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  void callsAreLoggedAsJson(Team team) {
    var cloud = team.emulator().cloud();
    cloud.s3().createBucket(it -> it.bucket(team.prefix() + "a"));
    cloud.s3().getBucketVersioning(it -> it.bucket(team.prefix() + "a"));

    var calls = team.emulator().log().calls(team.prefix());

    assertThat(calls)
        .map(
            it ->
                it.get("service").asText()
                    + " "
                    + it.get("action").asText()
                    + " "
                    + it.get("write"))
        .containsExactly("s3 CreateBucket true", "s3 GetBucketVersioning false");
  }
}
