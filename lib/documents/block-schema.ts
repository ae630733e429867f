import { z } from "zod";
import { BLOCK_KINDS, type PlacedBlock, STYLES } from "./blocks";

const offset = z.int().min(0);
const number = z.number();

/** For blocks that come from outside, in an archive. */
export const placedBlock: z.ZodType<PlacedBlock> = z.object({
  kind: z.enum(BLOCK_KINDS),
  start: offset,
  end: offset,
  level: offset.optional(),
  header: z.boolean().optional(),
  opens: z.boolean().optional(),
  headerBack: offset.optional(),
  values: z.record(z.string(), z.union([number, z.string()])).optional(),
  marks: z.array(z.tuple([offset, offset, z.enum(STYLES), z.string().optional()])).optional(),
  place: z
    .object({
      frame: z.tuple([number, number, number, number]).optional(),
      aspect: number.optional(),
      cell: z.tuple([offset, offset]).optional(),
      time: z.tuple([number, number]).optional(),
    })
    .optional(),
});
