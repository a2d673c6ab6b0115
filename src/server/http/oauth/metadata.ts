import { SCOPES } from "./access.ts";
import { GRANT_TYPES } from "./register.ts";

/** Where the metadata of `/mcp` stands. */
export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource/mcp";

/** The discovery documents, by path. Every URL in them comes from the setting, never from a Host header. */
export function documentsOf(publicUrl: string): Map<string, object> {
  const resource = {
    resource: `${publicUrl}/mcp`,
    resource_name: "Postern",
    authorization_servers: [publicUrl],
    scopes_supported: SCOPES,
    bearer_methods_supported: ["header"],
  };
  // Client ID metadata documents are not offered: fetching one would need a network grant for every host.
  const server = {
    issuer: publicUrl,
    authorization_endpoint: `${publicUrl}/authorize`,
    token_endpoint: `${publicUrl}/token`,
    registration_endpoint: `${publicUrl}/register`,
    scopes_supported: SCOPES,
    response_types_supported: ["code"],
    response_modes_supported: ["query"],
    grant_types_supported: GRANT_TYPES,
    token_endpoint_auth_methods_supported: ["none"],
    code_challenge_methods_supported: ["S256"],
    authorization_response_iss_parameter_supported: true,
  };
  return new Map<string, object>([
    [RESOURCE_METADATA_PATH, resource],
    ["/.well-known/oauth-protected-resource", resource],
    ["/.well-known/oauth-authorization-server", server],
  ]);
}
