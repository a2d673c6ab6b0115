import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";

const ajv = new AjvJsonSchemaValidator();
const compiled = new Map();

/** The client's own check of results, but with each schema compiled once for all the clients of a test file. */
export const jsonSchemaValidator = {
  getValidator(schema: object) {
    const text = JSON.stringify(schema);
    if (!compiled.has(text)) compiled.set(text, ajv.getValidator(schema));
    return compiled.get(text);
  },
};
