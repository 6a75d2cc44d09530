package dev.chandler.sandbox.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Signed calls to a REST service for which the class path has no SDK. */
public record RestCalls(Cloud cloud, String service) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

  public JsonNode get(String path) {
    return call("GET", path, "");
  }

  /** A refusal is thrown as its code and message. */
  public JsonNode call(String method, String path, Object body) {
    var uri = URI.create(cloud.endpoint() + path);
    var signed =
        AwsV4HttpSigner.create()
            .sign(
                it ->
                    it.identity(cloud.keys())
                        .request(
                            SdkHttpRequest.builder()
                                .method(SdkHttpMethod.fromValue(method))
                                .uri(uri)
                                .build())
                        .payload(ContentStreamProvider.fromUtf8String(body.toString()))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "us-east-1"));
    var request =
        HttpRequest.newBuilder(uri)
            .method(method, HttpRequest.BodyPublishers.ofString(body.toString()));
    signed
        .request()
        .forEachHeader(
            (name, values) -> {
              if (!name.equalsIgnoreCase("host")) {
                request.header(name, values.getFirst());
              }
            });
    var reply = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    if (reply.statusCode() >= 300) {
      throw new IllegalArgumentException(
          reply.headers().firstValue("x-amzn-errortype").orElse("") + " " + reply.body());
    }
    return Json.read(reply.body().isEmpty() ? "{}" : reply.body());
  }
}
