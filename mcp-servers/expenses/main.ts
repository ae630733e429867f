export async function serve(_options: { profile?: string }): Promise<void> {}
